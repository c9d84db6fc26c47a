TEST_SUITES += store
$(BUILD)/tests/store: $(call objects,tests/store) $(STORE_OBJECTS) $(TEST_SUPPORT_OBJECTS)
	$(LINK) $(STORE_LIBS) $(CHECK_LIBS)

TORTURES += torture-churn
.PHONY: torture-churn
torture-churn: $(BUILD)/tests/store
	CK_RUN_CASE=churn SPVCACHE_BUILD=$(BUILD) $<
