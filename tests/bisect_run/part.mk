# `spvcache bisect --run`, on the layer suite's shaders and programs and on one of its own.

TEST_SUITES += bisect_run

$(BUILD)/tests/bisect_run: $(call objects,tests/bisect_run) $(TEST_SUPPORT_OBJECTS)
	$(LINK) $(CHECK_LIBS)

$(BUILD)/tests/changed-shaders: $(call objects,tests/bisect_run/programs tests/support/mock) | \
		$(BUILD)/tests
	$(LINK)

test-bisect_run: broken $(BUILD)/tests/changed-shaders $(BUILD)/tests/vulkan-app \
	$(patsubst %,$(BUILD)/tests/layer-shaders/%.spv,vert frag comp rgen rmiss plain)
