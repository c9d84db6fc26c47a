# `make broken`: spvcache and spvcached with a faulty pass, from the product's own objects.

BROKEN := $(BUILD)/tests/broken
BROKEN_OBJECTS := $(call objects,tests/broken)
BROKEN_LINK = $(LINK) -Wl,--wrap=if_conversion,--wrap=demote_phis,--wrap=pipeline_run \
	-Wl,--wrap=optimizer_version

.PHONY: broken
broken: $(BROKEN)/spvcache $(BROKEN)/spvcached $(BROKEN)/share

$(BROKEN)/spvcache: $(CLI_PROGRAM_OBJECTS) $(BROKEN_OBJECTS)
	@mkdir -p $(@D)
	$(BROKEN_LINK) $(CLI_PROGRAM_LIBS)

$(BROKEN)/spvcached: $(DAEMON_PROGRAM_OBJECTS) $(BROKEN_OBJECTS)
	@mkdir -p $(@D)
	$(BROKEN_LINK) $(DAEMON_PROGRAM_LIBS)

# `run` looks for the layer beside the program. The layer has no optimizer, so the real one serves.
$(BROKEN)/share: | $(BUILD)/$(LAYER) $(LAYER_MANIFESTS)/VkLayer_spvcache.json
	@mkdir -p $(@D)
	ln -sfn ../../share $@
	ln -sf ../../$(LAYER) $(@D)/$(LAYER)

$(BUILD)/tests/misfires.spv: tests/broken/misfires.comp | $(BUILD)/tests
	glslangValidator --quiet --target-env vulkan1.1 $< -o $@
