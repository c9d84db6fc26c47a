TEST_SUITES += protocol
$(BUILD)/tests/protocol: $(call objects,tests/protocol) $(PROTOCOL_OBJECTS) $(TEST_SUPPORT_OBJECTS)
	$(LINK) $(CHECK_LIBS)
