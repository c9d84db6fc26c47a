# The layer above the mock driver, and in a real program on the machine's Vulkan device.

TEST_SUITES += layer
LAYER_MOCK_OBJECTS := $(call objects,tests/support/mock)
LAYER_SHADERS := $(BUILD)/tests/layer-shaders

$(BUILD)/tests/layer: $(call objects,tests/layer) $(TEST_SUPPORT_OBJECTS) $(CLIENT_OBJECTS) \
		$(PROTOCOL_OBJECTS) $(OPTIMIZER_OBJECTS)
	$(LINK) $(CHECK_LIBS) $(OPTIMIZER_LIBS) $(FOZ_LIBS) -pthread

$(BUILD)/tests/vulkan-app: $(BUILD)/obj/tests/layer/programs/vulkan_app.o $(LAYER_MOCK_OBJECTS) \
		| $(BUILD)/tests
	$(LINK) -lvulkan

$(BUILD)/tests/mock-app32: $(BUILD)/obj/32/tests/layer/programs/mock_app.o \
		$(LAYER_MOCK_OBJECTS:$(BUILD)/obj/%=$(BUILD)/obj/32/%) | $(BUILD)/tests
	$(LINK) -m32

# The layer takes only shaders that can gain, so all but small.spv get unused code.
ADD_UNUSED := $(BUILD)/tests/add_unused.py
$(ADD_UNUSED): tests/layer/add_unused.py | $(BUILD)/tests
	cp $< $@

LAYER_GLSLANG = glslangValidator --quiet --target-env vulkan1.2 $< -o $@
$(LAYER_SHADERS)/small.spv: tests/layer/shader.glsl
	@mkdir -p $(@D)
	$(LAYER_GLSLANG) -DPLAIN -S comp

$(LAYER_SHADERS)/%.spv: tests/layer/shader.glsl $(ADD_UNUSED)
	@mkdir -p $(@D)
	$(LAYER_GLSLANG) $(or $(LAYER_SHADER_FLAGS_$*),-S $*)
	$(PYTHON) $(ADD_UNUSED) $@
LAYER_SHADER_FLAGS_plain := -DPLAIN -S comp
LAYER_SHADER_FLAGS_sized := -DPLAIN -DSIZED -S comp
LAYER_SHADER_FLAGS_debug := -g -S comp

$(LAYER_SHADERS)/entries.spv: tests/layer/entries.spvasm $(ADD_UNUSED)
	@mkdir -p $(@D)
	spirv-as --target-env vulkan1.1 $< -o $@
	$(PYTHON) $(ADD_UNUSED) $@

test-layer: $(BUILD)/tests/vulkan-app $(if $(SANITIZE),,layer32 $(BUILD)/tests/mock-app32) \
	$(patsubst %,$(LAYER_SHADERS)/%.spv,vert frag comp rgen rmiss plain sized small debug entries)
