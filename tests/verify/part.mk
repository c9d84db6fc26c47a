# The library that runs and compares shaders, on the machine's Vulkan device.

TEST_SUITES += verify

$(BUILD)/tests/verify: $(call objects,tests/verify) $(TEST_SUPPORT_OBJECTS) $(TOOLS)
	$(LINK) $(CHECK_LIBS) $(VERIFY_LIBS)

test-verify: newer-tools
