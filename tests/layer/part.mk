# The layer above a mock driver (mock/), and in a real program on the machine's Vulkan device.

TEST_SUITES += layer
LAYER_MOCK_OBJECTS := $(call objects,tests/layer/mock)
LAYER_SHADERS := $(BUILD)/tests/layer-shaders

# The daemon's own suite lends its harness.
$(BUILD)/tests/layer: $(call objects,tests/layer) $(LAYER_MOCK_OBJECTS) $(TEST_SUPPORT_OBJECTS) \
		$(patsubst %,$(BUILD)/obj/tests/daemon/%.o,client daemon modules) $(FOZ_WRITER_OBJECTS) \
		$(CLIENT_OBJECTS) $(PROTOCOL_OBJECTS) $(OPTIMIZER_OBJECTS)
	$(LINK) $(CHECK_LIBS) $(OPTIMIZER_LIBS) $(FOZ_LIBS) -pthread

$(BUILD)/tests/vulkan-app: $(BUILD)/obj/tests/layer/programs/vulkan_app.o $(LAYER_MOCK_OBJECTS) \
		| $(BUILD)/tests
	$(LINK) -lvulkan

$(BUILD)/tests/mock-app32: $(BUILD)/obj/32/tests/layer/programs/mock_app.o \
		$(LAYER_MOCK_OBJECTS:$(BUILD)/obj/%=$(BUILD)/obj/32/%) | $(BUILD)/tests
	$(LINK) -m32

$(LAYER_SHADERS)/%.spv: tests/layer/shader.glsl
	@mkdir -p $(@D)
	glslangValidator --quiet --target-env vulkan1.2 $(if $(filter plain,$*),-DPLAIN -S comp,-S $*) \
		$< -o $@

$(LAYER_SHADERS)/entries.spv: tests/layer/entries.spvasm
	@mkdir -p $(@D)
	spirv-as --target-env vulkan1.1 $< -o $@

test-layer: $(BUILD)/tests/vulkan-app $(if $(SANITIZE),,layer32 $(BUILD)/tests/mock-app32) \
	$(patsubst %,$(LAYER_SHADERS)/%.spv,vert frag comp rgen rmiss plain entries)
