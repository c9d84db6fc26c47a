TEST_SUITES += foz
$(BUILD)/tests/foz: $(call objects,tests/foz) $(FOZ_OBJECTS) $(FOZ_WRITER_OBJECTS) \
		$(patsubst %,$(BUILD)/obj/clients/cli/common/%.o,alloc path) \
		$(call objects,clients/cli/steam) $(TEST_SUPPORT_OBJECTS)
	$(LINK) $(FOZ_LIBS) $(CHECK_LIBS)
