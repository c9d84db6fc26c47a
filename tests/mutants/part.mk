# The validator against spirv-val. `make mutants` is the long round; see docs/validation.md.

TEST_SUITES += mutants
TORTURES += mutants

$(BUILD)/tests/mutants: $(call objects,tests/mutants) $(TEST_SUPPORT_OBJECTS) $(VALIDATE_OBJECTS) \
		$(IR_OBJECTS) $(BUILD)/tests/spirv-tools.libs
	$(LINK) $(CHECK_LIBS) $(SPIRV_TOOLS_LIBS)

test-mutants: corpus newer-tools
mutants: $(BUILD)/tests/mutants corpus newer-tools
	$(RUN_SUITE)
