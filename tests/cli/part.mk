# The spvcache program, run as users run it.

TEST_SUITES += cli

$(BUILD)/tests/cli: $(call objects,tests/cli) $(TEST_SUPPORT_OBJECTS) $(PROTOCOL_OBJECTS)
	$(LINK) $(CHECK_LIBS)
$(BUILD)/tests/cli: $(CLIENT_OBJECTS) $(SETTINGS_OBJECTS)

test-cli test-lib: $(BUILD)/tests/sample.spv $(BUILD)/tests/variants.spv
test-cli: broken $(BUILD)/tests/misfires.spv $(BUILD)/tests/vulkan-app $(SKIPPING_DAEMON) \
	$(patsubst %,$(BUILD)/tests/layer-shaders/%.spv,vert frag comp)

TORTURES += torture-starts
torture-starts:
	CK_RUN_CASE=daemon $(MAKE) test-cli
	CK_RUN_CASE=served $(MAKE) test-lib
