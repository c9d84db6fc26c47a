# Child processes, folders, atomic files and text files.

TEST_SUITES += base

$(BUILD)/tests/base: $(call objects,tests/base) $(BASE) $(TEST_SUPPORT_OBJECTS)
	$(LINK) $(CHECK_LIBS)
