# The whole spvcache-opt command beside spirv-opt: the newest, and the system's.

BENCHES += bench-dropin

$(BUILD)/bench/dropin: $(call objects,bench/dropin) $(BENCH_SUPPORT_OBJECTS) $(TEST_SUPPORT_OBJECTS)
	@mkdir -p $(@D)
	$(LINK) $(CHECK_LIBS) -lm

.PHONY: bench-dropin
bench-dropin: $(BUILD)/bench/dropin $(BUILD)/spvcache-opt $(PACKAGED_CORPUS) $(PEER_TO_FETCH)
	$< $(PACKAGED_CORPUS) $(BUILD)/bench/dropin.spv $(BUILD)/spvcache-opt \
		$(or $(PEER),$(FETCHED_PEER))/bin/spirv-opt spirv-opt
