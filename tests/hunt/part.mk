# `spvcache bisect --run`, on the layer suite's shaders and programs and on one of its own.

TEST_SUITES += hunt

$(BUILD)/tests/hunt: $(call objects,tests/hunt) $(TEST_SUPPORT_OBJECTS)
	$(LINK) $(CHECK_LIBS)

$(BUILD)/tests/changed-shaders: $(call objects,tests/hunt/programs tests/layer/mock) | $(BUILD)/tests
	$(LINK)

test-hunt: broken $(BUILD)/tests/changed-shaders $(BUILD)/tests/vulkan-app \
	$(patsubst %,$(BUILD)/tests/layer-shaders/%.spv,vert frag comp rgen rmiss plain)
