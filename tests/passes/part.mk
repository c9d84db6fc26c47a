# The files under cases/, each through its pass and through the default pipeline.

TEST_SUITES += passes

$(BUILD)/tests/passes: $(call objects,tests/passes) $(TEST_SUPPORT_OBJECTS) $(OPTIMIZER_OBJECTS) \
		$(TOOLS)
	$(LINK) $(CHECK_LIBS) $(GLSLANG_LIBS) $(VERIFY_LIBS)

test-passes: newer-tools
