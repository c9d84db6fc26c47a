TEST_SUITES += foz
$(BUILD)/tests/foz: $(call objects,tests/foz) $(FOZ_OBJECTS) $(FOZ_WRITER_OBJECTS) \
		$(patsubst %,$(BUILD)/obj/clients/cli/%.o,alloc path steam vdf) $(TEST_SUPPORT_OBJECTS)
	$(LINK) $(FOZ_LIBS) $(CHECK_LIBS)
