# NonSemantic debug information through the optimizer.

TEST_SUITES += debug_info

$(BUILD)/tests/debug_info: $(call objects,tests/debug_info) $(TEST_SUPPORT_OBJECTS) \
		$(OPTIMIZER_OBJECTS)
	$(LINK) $(CHECK_LIBS)

test-debug_info: newer-tools $(BUILD)/spvcache $(BUILD)/spvcache-opt

TORTURES += torture-debug-info
torture-debug-info: test-debug_info
