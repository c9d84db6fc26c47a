# The project's own linters and test helpers must notice what they are there to notice.

ifndef SANITIZE
TEST_SUITES += tooling
endif

$(BUILD)/tests/tooling: $(call objects,tests/tooling) $(TEST_SUPPORT_OBJECTS)
	$(LINK) $(CHECK_LIBS)
