# `spvcache doctor`, on installations that each test breaks.

TEST_SUITES += doctor
$(BUILD)/tests/doctor: $(call objects,tests/doctor) $(TEST_SUPPORT_OBJECTS) $(PROTOCOL_OBJECTS)
	$(LINK) $(CHECK_LIBS) -lcjson

test-doctor: $(BUILD)/tests/sample.spv broken
