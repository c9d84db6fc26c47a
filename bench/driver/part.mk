# Pipeline creation and code quality on AMD's compiler, which needs no GPU.

BENCHES += bench-driver

$(BUILD)/bench/driver: $(call objects,bench/driver) $(COMPARISON_OBJECTS) $(TOOLS)
	@mkdir -p $(@D)
	$(LINK) $(COMPARISON_LIBS) $(VERIFY_LIBS)

.PHONY: bench-driver
bench-driver: $(BUILD)/bench/driver $(BENCH_SETS) $(PEER_TO_FETCH) $(WITH_RADV)
	$(WITH_RADV) $< $(PEER_LIBRARY) $(BENCH_SETS) $(if $(CORPUS),"$$CORPUS")
