# The layer above the mock driver, and in a real program on the machine's Vulkan device.

TEST_SUITES += layer

$(BUILD)/tests/layer: $(call objects,tests/layer) $(TEST_SUPPORT_OBJECTS) $(CLIENT_OBJECTS) \
		$(PROTOCOL_OBJECTS) $(OPTIMIZER_OBJECTS) $(TOOLS)
	$(LINK) $(CHECK_LIBS) $(OPTIMIZER_LIBS) $(FOZ_LIBS) $(PACKING_LIBS) -pthread

$(BUILD)/tests/mock-app32: $(BUILD)/obj/32/tests/layer/programs/mock_app.o \
		$(LAYER_MOCK_OBJECTS:$(BUILD)/obj/%=$(BUILD)/obj/32/%) | $(BUILD)/tests
	$(LINK) -m32

$(LAYER_SHADERS)/entries.spv: tests/layer/entries.spvasm $(ADD_UNUSED)
	@mkdir -p $(@D)
	spirv-as --target-env vulkan1.1 $< -o $@
	$(PYTHON) $(ADD_UNUSED) $@

test-layer: $(BUILD)/tests/vulkan-app $(if $(SANITIZE),,layer32 $(BUILD)/tests/mock-app32) \
	$(patsubst %,$(LAYER_SHADERS)/%.spv,vert frag comp rgen rmiss plain sized small debug entries)
