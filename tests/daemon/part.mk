TEST_SUITES += daemon
$(BUILD)/tests/daemon: $(call objects,tests/daemon) $(PROTOCOL_OBJECTS) $(OPTIMIZER_OBJECTS) \
		$(TEST_SUPPORT_OBJECTS) $(BUILD)/obj/clients/layer/hash.o
	$(LINK) $(CHECK_LIBS) $(OPTIMIZER_LIBS)
