# The reducer's finders and its engine.

TEST_SUITES += reduce

$(BUILD)/tests/reduce: $(call objects,tests/reduce) $(BUILD)/obj/tests/corpus/spirv_tools.o \
		$(TEST_SUPPORT_OBJECTS) $(REDUCE_OBJECTS) $(OPTIMIZER_OBJECTS) $(BUILD)/tests/corpus.libs
	$(LINK) $(CHECK_LIBS) $(SPIRV_TOOLS_LIBS)
