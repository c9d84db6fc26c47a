# Specialized variants of an ubershader, in process and through the daemon.

BENCHES += bench-variant

$(BUILD)/bench/variant: $(call objects,bench/variant) $(COMPARISON_OBJECTS) $(PROTOCOL_OBJECTS)
	@mkdir -p $(@D)
	$(LINK) $(COMPARISON_LIBS)

.PHONY: bench-variant
bench-variant: $(BUILD)/bench/variant $(BUILD)/spvcached $(SHADERS)/ubershader $(PEER_TO_FETCH)
	SPVCACHE_BUILD=$(BUILD) $< $(PEER_LIBRARY) $(SHADERS)/ubershader/ubershader.frag.spv \
		$(SHADERS)/ubershader/variants.txt
