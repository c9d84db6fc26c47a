# `spvcache warm`, run as users run it and judged through the library.

TEST_SUITES += warm

$(BUILD)/tests/warm: $(call objects,tests/warm) \
		$(addprefix $(BUILD)/obj/tests/cli/,fixture.o terminal.o) \
		$(FOZ_WRITER_OBJECTS) $(CLIENT_OBJECTS) $(PROTOCOL_OBJECTS) $(TEST_SUPPORT_OBJECTS)
	$(LINK) $(FOZ_LIBS) $(CHECK_LIBS)

test-warm: broken $(BUILD)/tests/sample.spv $(BUILD)/tests/variants.spv
