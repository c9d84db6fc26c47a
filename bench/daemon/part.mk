# The daemon beside a bare echo and memcached, all over Unix sockets.

BENCHES += bench-daemon

$(BUILD)/bench/daemon: $(call objects,bench/daemon) $(BENCH_SUPPORT_OBJECTS) \
		$(TEST_SUPPORT_OBJECTS) $(PROTOCOL_OBJECTS)
	@mkdir -p $(@D)
	$(LINK) $(CHECK_LIBS) -pthread

.PHONY: bench-daemon
bench-daemon: $(BUILD)/bench/daemon $(BUILD)/spvcached
	SPVCACHE_BUILD=$(BUILD) $<
