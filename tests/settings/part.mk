# The configuration file, units, and how the command meets a person: help, suggestions and colour.

TEST_SUITES += settings

$(BUILD)/tests/settings: $(call objects,tests/settings) $(CLIENT_OBJECTS) $(PROTOCOL_OBJECTS) \
		$(TEST_SUPPORT_OBJECTS)
	$(LINK) $(CHECK_LIBS)

test-settings: $(BUILD)/tests/sample.spv
