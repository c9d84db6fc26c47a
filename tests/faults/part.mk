# Runs the commands of docs/faults.md on the broken build. Too many driver runs for the sanitizers.

ifndef SANITIZE
TEST_SUITES += faults

$(BUILD)/tests/faults: $(call objects,tests/faults) $(TEST_SUPPORT_OBJECTS)
	$(LINK) $(CHECK_LIBS)

test-faults: broken $(BUILD)/tests/vulkan-app $(patsubst %,$(BUILD)/tests/layer-shaders/%.spv,vert frag)
endif
