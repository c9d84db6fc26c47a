# An archive, so that the layer takes neither the decoder nor the names. It needs $(BASE).
RECORDING := $(BUILD)/obj/recording.a
$(RECORDING): $(call objects,recording)
RECORDING_32 := $(BUILD)/obj/32/recording.a
$(RECORDING_32): $(patsubst $(BUILD)/obj/%,$(BUILD)/obj/32/%,$(call objects,recording))

# The table is committed, so that every build knows the same structures. A new row for a pipeline or
# a stage needs a look: if it depends on a shader's bytes, the layer's pipeline_info.c must leave it
# alone.
VULKAN_REGISTRY ?= /usr/share/vulkan/registry/vk.xml
.PHONY: vulkan-structures
vulkan-structures: | generated
	$(PYTHON) -B recording/generator/make_schema.py $(VULKAN_REGISTRY) >$(BUILD)/registry.inc
	mv $(BUILD)/registry.inc recording/registry.inc
