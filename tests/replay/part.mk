# spvcache-replay and its parent's end, on lavapipe and on Mesa 25's RADV.

TEST_SUITES += replay

$(BUILD)/tests/replay: $(call objects,tests/replay) $(TEST_SUPPORT_OBJECTS) $(TOOLS) $(RECORDING) \
		$(CLIENT_OBJECTS) $(PROTOCOL_OBJECTS)
	$(LINK) $(CHECK_LIBS) -pthread

test-replay: $(WITH_RADV) $(FAULTY_LAYER)/libVkLayer_faulty.so $(if $(SANITIZE),,layer32) \
	$(patsubst %,$(LAYER_SHADERS)/%.spv,vert frag comp sized small)
