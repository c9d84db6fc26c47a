TEST_SUITES += store
$(BUILD)/tests/store: $(call objects,tests/store) $(STORE_OBJECTS) $(TEST_SUPPORT_OBJECTS)
	$(LINK) $(STORE_LIBS) $(CHECK_LIBS)
