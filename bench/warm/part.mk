# `spvcache warm` over archives, beside spirv-opt on the same cores; and `spvcache export`.

BENCHES += bench-warm bench-export

$(BUILD)/bench/warm: $(call objects,bench/warm) $(TOOLS) $(COMPARISON_OBJECTS)
	@mkdir -p $(@D)
	$(LINK) $(FOZ_LIBS) $(COMPARISON_LIBS)

.PHONY: bench-export bench-warm bench-warm-huge
bench-warm: $(BUILD)/bench/warm $(BUILD)/spvcache $(BUILD)/spvcached $(BENCH_SETS) $(PEER_TO_FETCH)
	SPVCACHE_BUILD=$(BUILD) $< $(PEER_LIBRARY) $(BENCH_SETS) $(if $(CORPUS),"$$CORPUS")

bench-export: $(BUILD)/bench/warm $(BUILD)/spvcache $(BUILD)/spvcached $(PACKAGED_CORPUS)
	SPVCACHE_BUILD=$(BUILD) $< --export $(PACKAGED_CORPUS)

# Not part of `make bench`: it takes minutes, and 7 GB under /tmp.
bench-warm-huge: $(BUILD)/bench/warm $(BUILD)/spvcache $(BUILD)/spvcached $(PACKAGED_CORPUS)
	SPVCACHE_BUILD=$(BUILD) $< --huge $(PACKAGED_CORPUS)
