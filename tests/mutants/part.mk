# The validator against spirv-val. `make mutants` is the long round; see docs/validation.md.

TEST_SUITES += mutants
TORTURES += mutants

$(BUILD)/tests/mutants: $(call objects,tests/mutants) $(TEST_SUPPORT_OBJECTS) $(VALIDATE_OBJECTS) \
		$(IR_OBJECTS) $(BUILD)/tests/spirv-tools.libs
	$(LINK) $(CHECK_LIBS) $(SPIRV_TOOLS_LIBS)

# The parser's records have grown, so this file needs the header of the library that it runs with.
$(BUILD)/obj/tests/mutants/mutate.o: $(BUILD)/tests/spirv-tools.libs
$(BUILD)/obj/tests/mutants/mutate.o: private CPPFLAGS += $(if $(PEER),-isystem $(PEER)/include)

test-mutants: corpus newer-tools
mutants: $(BUILD)/tests/mutants corpus newer-tools
	$(RUN_SUITE)
