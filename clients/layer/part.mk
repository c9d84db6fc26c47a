# The layer has its own copy of the client library, hidden, so that it links libc alone.
LAYER := libVkLayer_spvcache.so
LAYER_OBJECTS := $(call objects,clients/layer) $(CLIENT_OBJECTS) $(PROTOCOL_OBJECTS) $(RECORDING)
LAYER_MANIFESTS := $(BUILD)/share/vulkan/implicit_layer.d
EXPLICIT_MANIFESTS := $(BUILD)/share/vulkan/explicit_layer.d
# Symbols are bound on loading, so that the first pipelines do not pay for it.
LAYER_LINK = $(LINK_LIBRARY) -Wl,--version-script=clients/layer/exports.map -z now

# $(call layer_manifest,LIBRARY,BITS) prints a manifest.
layer_manifest = sed -e 's|@LIBRARY@|$(1)|' -e 's|@BITS@|$(2)|' clients/layer/manifest.json.in

all: $(BUILD)/$(LAYER) $(EXPLICIT_MANIFESTS)/VkLayer_spvcache.json

# The same manifest again, by which `spvcache run` puts the layer below Fossilize's.
$(EXPLICIT_MANIFESTS)/%.json: $(LAYER_MANIFESTS)/%.json
	@mkdir -p $(@D)
	cp $< $@

$(BUILD)/$(LAYER): $(LAYER_OBJECTS) clients/layer/exports.map
	$(LAYER_LINK)

$(LAYER_MANIFESTS)/VkLayer_spvcache.json: clients/layer/manifest.json.in
	@mkdir -p $(@D)
	$(call layer_manifest,../../../$(LAYER),$(shell getconf LONG_BIT)) >$@

# For 32-bit games; it needs gcc-multilib.
.PHONY: layer32
layer32: $(BUILD)/lib32/$(LAYER) $(EXPLICIT_MANIFESTS)/VkLayer_spvcache.i386.json

$(BUILD)/obj/32/%.o: %.c
	@mkdir -p $(@D)
	$(COMPILE) -m32 -Wno-psabi -D_FILE_OFFSET_BITS=64 -MMD -MP -c $< -o $@

$(BUILD)/obj/32/base.a: $(patsubst $(BUILD)/obj/%,$(BUILD)/obj/32/%,$(call objects,base))

$(BUILD)/lib32/$(LAYER): $(LAYER_OBJECTS:$(BUILD)/obj/%=$(BUILD)/obj/32/%) clients/layer/exports.map
	@mkdir -p $(@D)
	$(LAYER_LINK) -m32

$(LAYER_MANIFESTS)/VkLayer_spvcache.i386.json: clients/layer/manifest.json.in
	@mkdir -p $(@D)
	$(call layer_manifest,../../../lib32/$(LAYER),32) >$@
