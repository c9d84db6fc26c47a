# Every allocation and system call failing in turn. The program defines those functions itself and
# exports them, so that they also stand in for the C library's inside LMDB.

TEST_SUITES += inject
$(BUILD)/tests/inject: $(call objects,tests/inject) $(OPTIMIZER_OBJECTS) $(STORE_OBJECTS) \
		$(CLIENT_OBJECTS) $(PROTOCOL_OBJECTS) $(TEST_SUPPORT_OBJECTS) $(RECORDING)
	$(LINK) -rdynamic $(STORE_LIBS) $(CHECK_LIBS) -lm

# The sanitizers allocate before they are ready to check anything.
$(BUILD)/obj/tests/inject/calls.o: private MODE_FLAGS :=

test-inject: $(BUILD)/tests/variants.spv \
	$(patsubst %,$(BUILD)/tests/layer-shaders/%.spv,vert frag comp rgen rmiss)

TORTURES += torture-inject
torture-inject: test-inject
