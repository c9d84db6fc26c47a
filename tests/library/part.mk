# Recordings on disk, and the commands that list, clear, export and import them.

TEST_SUITES += library

$(BUILD)/tests/library: $(call objects,tests/library) $(TOOLS) $(CLIENT_OBJECTS) \
		$(PROTOCOL_OBJECTS) $(SETTINGS_OBJECTS) $(OPTIMIZER_OBJECTS) $(TEST_SUPPORT_OBJECTS)
	$(LINK) $(FOZ_LIBS) $(PACKING_LIBS) $(CHECK_LIBS)

test-library: $(BUILD)/tests/sample.spv
