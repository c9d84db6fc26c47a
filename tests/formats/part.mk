TEST_SUITES += formats

$(BUILD)/tests/formats: $(call objects,tests/formats) $(TEST_SUPPORT_OBJECTS) $(STORE_OBJECTS) \
		$(filter-out %/cli/main.o %/marks.o,$(CLI_PROGRAM_OBJECTS)) $(BUILD)/obj/recorded/marks.o
	$(LINK) $(CHECK_LIBS) $(STORE_LIBS) $(CLI_PROGRAM_LIBS)

# A mark holds only for the release that wrote it, so today's reader is given that release's number.
$(BUILD)/obj/recorded/marks.o: tools/warm/marks.c | generated
	@mkdir -p $(@D)
	$(COMPILE) -USPVCACHE_VERSION -DSPVCACHE_VERSION='"0.1.0"' -MMD -MP -c $< -o $@
