# Export files: their format in this process, and the two commands as users run them.

TEST_SUITES += transfer

$(BUILD)/tests/transfer: $(call objects,tests/transfer) $(TOOLS) $(CLIENT_OBJECTS) \
		$(PROTOCOL_OBJECTS) $(SETTINGS_OBJECTS) $(OPTIMIZER_OBJECTS) $(TEST_SUPPORT_OBJECTS)
	$(LINK) -ldeflate $(PACKING_LIBS) $(CHECK_LIBS)

test-transfer: $(BUILD)/tests/sample.spv $(BUILD)/tests/variants.spv

TORTURES += torture-transfer
torture-transfer:
	CK_RUN_CASE=format $(MAKE) test-transfer
