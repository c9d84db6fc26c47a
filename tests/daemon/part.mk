TEST_SUITES += daemon
$(BUILD)/tests/daemon: $(call objects,tests/daemon) $(PROTOCOL_OBJECTS) $(OPTIMIZER_OBJECTS) \
		$(TEST_SUPPORT_OBJECTS) $(BASE) $(BUILD)/obj/daemon/jobs/queue.o \
		$(BUILD)/obj/daemon/worker/sandbox.o $(BUILD)/obj/daemon/busy_poll.o $(BUILD)/obj/daemon/jobs/pace.o
	$(LINK) $(CHECK_LIBS) $(OPTIMIZER_LIBS) $(shell $(PKG_CONFIG) --libs libseccomp libxxhash)
test-daemon: $(BUILD)/tests/broken/spvcached $(BUILD)/tests/sample.spv $(SKIPPING_DAEMON)

TORTURES += torture-sandbox
torture-sandbox: $(BUILD)/tests/daemon $(BUILD)/spvcached $(BUILD)/tests/broken/spvcached
	CK_RUN_CASE=sandbox SPVCACHE_BUILD=$(BUILD) $<

TORTURES += torture-load
torture-load: $(BUILD)/tests/daemon $(BUILD)/spvcached $(SKIPPING_DAEMON)
	CK_RUN_CASE=endurance SPVCACHE_BUILD=$(BUILD) $<

TORTURES += torture-kills torture-damage
torture-kills torture-damage: torture-%: $(BUILD)/tests/daemon $(BUILD)/spvcached
	CK_RUN_CASE=$* SPVCACHE_BUILD=$(BUILD) $<
