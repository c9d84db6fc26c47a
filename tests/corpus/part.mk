# Real shaders, packaged and from CORPUS=dir, through the optimizer and the daemon.

TEST_SUITES += corpus

$(BUILD)/tests/corpus: $(call objects,tests/corpus) $(TEST_SUPPORT_OBJECTS) $(OPTIMIZER_OBJECTS) \
		$(TOOLS) $(BUILD)/tests/spirv-tools.libs
	$(LINK) $(CHECK_LIBS) $(VERIFY_LIBS) $(SPIRV_TOOLS_LIBS)

test-corpus: corpus
