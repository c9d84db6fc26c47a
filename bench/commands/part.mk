# Every command and both libraries, each beside its peer or the least that its job could take.

BENCHES += bench-commands

$(BUILD)/bench/commands: $(call objects,bench/commands) $(BENCH_SUPPORT_OBJECTS) \
		$(TEST_SUPPORT_OBJECTS) $(TOOLS) $(PROTOCOL_OBJECTS) $(BUILD)/libspvcache.so \
		$(BUILD)/libspvcache-opt.so
	@mkdir -p $(@D)
	$(LINK) -L$(BUILD) -Wl,-rpath,'$$ORIGIN/..' -lspvcache -lspvcache-opt $(FOZ_LIBS) \
		$(COMPARISON_LIBS)

.PHONY: bench-commands
bench-commands: $(BUILD)/bench/commands all $(WITH_RADV) $(BENCH_SETS) $(PEER_TO_FETCH)
	SPVCACHE_BUILD=$(BUILD) WITH_RADV=$(WITH_RADV) $< $(abspath $(or $(PEER),$(FETCHED_PEER))) \
		"$${CORPUS:-$(PACKAGED_CORPUS)}" "$${LARGE:-$(SHADERS)/large/skin.frag.spv}"
