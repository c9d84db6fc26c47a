# The man pages and completions, in the programs that read them. The sanitizers would add nothing.

ifndef SANITIZE
TEST_SUITES += manual
$(BUILD)/tests/manual: $(call objects,tests/manual) $(TEST_SUPPORT_OBJECTS)
	$(LINK) $(CHECK_LIBS)
endif
