# Every folding rule on edge values, against the same operation on the device.

TEST_SUITES += folding

$(BUILD)/tests/folding: $(call objects,tests/folding) $(TEST_SUPPORT_OBJECTS) \
		$(OPTIMIZER_OBJECTS) $(TOOLS)
	$(LINK) $(CHECK_LIBS) $(VERIFY_LIBS)
