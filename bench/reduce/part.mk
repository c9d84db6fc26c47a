# `spvcache reduce` beside spirv-reduce. CASES="words" picks cases; ALONE=1 leaves out the peer.

BENCHES += bench-reduce

$(BUILD)/bench/reduce-test: $(call objects,bench/reduce/test) $(BUILD)/obj/bench/reduce/opcodes.o \
		$(BENCH_SUPPORT_OBJECTS) $(TOOLS)
	@mkdir -p $(@D)
	$(LINK) $(VERIFY_LIBS)

$(BUILD)/bench/reduce: $(call objects,bench/reduce) $(COMPARISON_OBJECTS) | \
		$(BUILD)/bench/reduce-test
	$(LINK) $(GLSLANG_LIBS) $(COMPARISON_LIBS)

.PHONY: bench-reduce
bench-reduce: $(BUILD)/bench/reduce $(BUILD)/spvcache broken $(BENCH_SETS) $(PEER_TO_FETCH)
	SPVCACHE_BUILD=$(BUILD) $< $(PEER_LIBRARY) $(or $(PEER),$(FETCHED_PEER))/bin/spirv-reduce \
		$(BENCH_SETS)
