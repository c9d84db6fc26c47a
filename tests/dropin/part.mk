# spvcache-opt and spvcache-reduce, beside the programs whose command lines they take.

TEST_SUITES += dropin

$(BUILD)/tests/dropin: $(call objects,tests/dropin) $(TEST_SUPPORT_OBJECTS)
	$(LINK) $(CHECK_LIBS)

test-dropin: $(BUILD)/tests/sample.spv $(BUILD)/tests/variants.spv
