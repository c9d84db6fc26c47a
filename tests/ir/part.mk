# The reader, the writer, the analyses and the checker. CORPUS=dir adds modules to read.

TEST_SUITES += ir

$(BUILD)/tests/ir: $(call objects,tests/ir) $(TEST_SUPPORT_OBJECTS) $(OPTIMIZER_OBJECTS)
	$(LINK) $(CHECK_LIBS)

test-ir: corpus
