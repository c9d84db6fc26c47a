# What suites share: code, shaders, a Vulkan program, and newer tools than Debian 12 has.

# As an archive it brings in only what a program uses, so a suite links the parts of the product
# and the libraries which that needs, and no others.
TEST_SUPPORT_OBJECTS := $(BUILD)/obj/tests/support.a
$(TEST_SUPPORT_OBJECTS): $(filter-out $(call objects,tests/support/programs), \
	$(call objects,tests/support tests/support/*))

CHECK_LIBS = $(shell $(PKG_CONFIG) --libs check libxxhash)

# SPIRV-Tools is linked, as thousands of modules are judged. Its C interface is stable, so the
# system's header also serves for PEER's library.
SPIRV_TOOLS_LIBS = $(if $(PEER),-L$(abspath $(PEER))/lib -Xlinker -rpath=$(abspath $(PEER))/lib) \
	-lSPIRV-Tools -lstdc++ -lm

# Changes only when PEER does, to link again.
$(BUILD)/tests/spirv-tools.libs: FORCE | $(BUILD)/tests
	@echo '$(SPIRV_TOOLS_LIBS)' | cmp -s - $@ || echo '$(SPIRV_TOOLS_LIBS)' >$@

# glslang's libraries need the SPIRV-Tools that they were built with, so PEER does not apply.
GLSLANG_LIBS = -Wl,--start-group -lglslang-default-resource-limits \
	$(shell $(PKG_CONFIG) --libs glslang spirv SPIRV-Tools) -Wl,--end-group -lstdc++

# Compiled once, since glslang takes longer to start than most of these tests take to run.
$(BUILD)/tests/%.spv: tests/support/shaders/%.comp | $(BUILD)/tests
	glslangValidator --quiet --target-env vulkan1.1 $< -o $@

SKIPPING_DAEMON := $(BUILD)/tests/skipping-daemon
$(SKIPPING_DAEMON): $(DAEMON_PROGRAM_OBJECTS) $(BUILD)/obj/tests/support/programs/skipping.o \
		| $(BUILD)/tests
	$(LINK) -Wl,--wrap=uv_run $(DAEMON_PROGRAM_LIBS)

SMALL_LAYER := $(BUILD)/obj/tests/support/programs/small_layer.o

LAYER_MOCK_OBJECTS := $(call objects,tests/support/mock)
$(BUILD)/tests/vulkan-app: $(BUILD)/obj/tests/support/programs/vulkan_app.o \
		$(LAYER_MOCK_OBJECTS) | $(BUILD)/tests
	$(LINK) -lvulkan

FAULTY_LAYER := $(BUILD)/tests/faulty-layer
$(FAULTY_LAYER)/libVkLayer_faulty.so: $(BUILD)/obj/tests/support/programs/faulty_layer.o \
		$(SMALL_LAYER) tests/support/programs/faulty_layer.json
	install -D -m 644 -t $(@D) $(filter %.json,$^)
	$(LINK_LIBRARY)

# The layer takes only shaders that can gain, so all but small.spv get unused code.
LAYER_SHADERS := $(BUILD)/tests/layer-shaders
ADD_UNUSED := $(BUILD)/tests/add_unused.py
$(ADD_UNUSED): tests/support/shaders/add_unused.py | $(BUILD)/tests
	cp $< $@

LAYER_GLSLANG = glslangValidator --quiet --target-env vulkan1.2 $< -o $@
$(LAYER_SHADERS)/small.spv: tests/support/shaders/stages.glsl
	@mkdir -p $(@D)
	$(LAYER_GLSLANG) -DPLAIN -S comp

$(LAYER_SHADERS)/%.spv: tests/support/shaders/stages.glsl $(ADD_UNUSED)
	@mkdir -p $(@D)
	$(LAYER_GLSLANG) $(or $(LAYER_SHADER_FLAGS_$*),-S $*)
	$(PYTHON) $(ADD_UNUSED) $@
LAYER_SHADER_FLAGS_plain := -DPLAIN -S comp
LAYER_SHADER_FLAGS_sized := -DPLAIN -DSIZED -S comp
LAYER_SHADER_FLAGS_debug := -g -S comp

# Debian 12's tools predate the newer features of SPIR-V. Shared by every build.
NEWER_TOOLS := build/newer-tools
NEWER_PROGRAMS := $(addprefix $(NEWER_TOOLS)/bin/,glslangValidator spirv-as spirv-dis spirv-val)

.PHONY: newer-tools
newer-tools: $(NEWER_PROGRAMS) $(NEWER_TOOLS)/lavapipe.json

$(NEWER_TOOLS):
	rm -rf $@.new
	bench/rig/unpack.sh forky $@.new glslang-tools spirv-tools libc6 libgcc-s1 libstdc++6
	mv $@.new $@

$(NEWER_PROGRAMS): tests/support/programs/newer-tool.sh | $(NEWER_TOOLS)
	install -D $< $@

# The packaged manifest names its library without a path, and so would load the system's.
$(NEWER_TOOLS)/lavapipe.json: | $(NEWER_TOOLS) $(MESA25)
	sed "s|libvulkan_lvp.so|../../$$(echo $(MESA25)/usr/lib/*/libvulkan_lvp.so)|" \
		$(MESA25)/usr/share/vulkan/icd.d/lvp_icd*.json > $@

OBJECT_SAMPLES := $(call objects,tests/support/objects)
