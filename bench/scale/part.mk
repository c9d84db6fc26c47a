# Two daemons, one with ten times the entries of the other.

BENCHES += bench-scale

$(BUILD)/bench/scale: $(call objects,bench/scale) $(BENCH_SUPPORT_OBJECTS) $(TEST_SUPPORT_OBJECTS) \
		$(PROTOCOL_OBJECTS) $(STORE_OBJECTS) $(OPTIMIZER_OBJECTS)
	@mkdir -p $(@D)
	$(LINK) $(CHECK_LIBS) $(STORE_LIBS) $(OPTIMIZER_LIBS)

.PHONY: bench-scale
bench-scale: $(BUILD)/bench/scale $(BUILD)/spvcached
	SPVCACHE_BUILD=$(BUILD) $<
