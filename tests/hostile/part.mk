# Small modules that ask for much, given to spvcache under limits that no sanitizer can run in.

ifndef SANITIZE
TEST_SUITES += hostile
TORTURES += torture-hostile

$(BUILD)/tests/hostile: $(call objects,tests/hostile) $(TEST_SUPPORT_OBJECTS)
	$(LINK) $(CHECK_LIBS)

torture-hostile: test-hostile
endif
