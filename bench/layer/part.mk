# Shader and pipeline creation on AMD's compiler, with and without the Vulkan layer.

BENCHES += bench-layer

$(BUILD)/bench/layer: $(call objects,bench/layer) $(BUILD)/obj/bench/driver/radv.o \
		$(BUILD)/obj/bench/daemon/wire.o $(CONTENDER_OBJECTS) $(VERIFY_OBJECTS) \
		$(CLIENT_OBJECTS) $(PROTOCOL_OBJECTS)
	@mkdir -p $(@D)
	$(LINK) $(CONTENDER_LIBS) $(VERIFY_LIBS) -pthread

.PHONY: bench-layer
bench-layer: $(BUILD)/bench/layer all $(BENCH_SETS) $(SHADERS)/ubershader $(PEER_TO_FETCH)
	SPVCACHE_BUILD=$(BUILD) $< $(AMD_DRIVER) $(PEER_LIBRARY) $(SHADERS)/ubershader $(BENCH_SETS) \
		$(if $(CORPUS),"$$CORPUS")
