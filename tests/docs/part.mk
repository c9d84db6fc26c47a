# Runs the commands that the manual shows. They start other people's programs, which cannot load a
# sanitized layer.

ifndef SANITIZE
TEST_SUITES += docs

$(BUILD)/tests/docs: $(call objects,tests/docs) $(TEST_SUPPORT_OBJECTS) $(TOOLS)
	$(LINK) $(CHECK_LIBS) $(FOZ_LIBS)

test-docs: $(BUILD)/tests/vulkan-app $(patsubst %,$(BUILD)/tests/layer-shaders/%.spv,vert frag comp)
endif
