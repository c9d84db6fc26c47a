# The files under cases/, each through its pass and through the default pipeline.

TEST_SUITES += passes

$(BUILD)/tests/passes: $(call objects,tests/passes) $(TEST_SUPPORT_OBJECTS) $(OPTIMIZER_OBJECTS) \
		$(VERIFY_OBJECTS)
	$(LINK) $(CHECK_LIBS) $(VERIFY_LIBS)
