TEST_SUITES += fossilize
$(BUILD)/tests/fossilize: $(call objects,tests/fossilize) $(TOOLS) $(TEST_SUPPORT_OBJECTS)
	$(LINK) $(FOZ_LIBS) $(CHECK_LIBS)
