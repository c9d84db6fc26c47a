# The store alone: its size on the disk, what a warm-up writes, and a filtered clear.

BENCHES += bench-store

$(BUILD)/bench/store: $(call objects,bench/store) $(STORE_OBJECTS) $(COMPARISON_OBJECTS)
	@mkdir -p $(@D)
	$(LINK) $(STORE_LIBS) $(COMPARISON_LIBS)

.PHONY: bench-store
bench-store: $(BUILD)/bench/store $(BENCH_SETS)
	SPVCACHE_BUILD=$(BUILD) $< $(BENCH_SETS) $(if $(CORPUS),"$$CORPUS")
