# Every folding rule on edge values, against the same operation on the device.

TEST_SUITES += folding

$(BUILD)/tests/folding: $(call objects,tests/folding) $(TEST_SUPPORT_OBJECTS) \
		$(OPTIMIZER_OBJECTS) $(VERIFY_OBJECTS)
	$(LINK) $(CHECK_LIBS) $(VERIFY_LIBS)
