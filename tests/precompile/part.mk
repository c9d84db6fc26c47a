# From a launch to a launch that compiles nothing, as users run it, on Mesa 25's RADV.

TEST_SUITES += precompile
$(BUILD)/tests/precompile: $(call objects,tests/precompile) $(TEST_SUPPORT_OBJECTS) \
		$(PROTOCOL_OBJECTS)
	$(LINK) $(FOZ_LIBS) $(CHECK_LIBS)

test-precompile: $(WITH_RADV) $(BUILD)/tests/pipelines-app $(FAULTY_LAYER)/libVkLayer_faulty.so \
	$(BUILD)/tests/sample.spv $(patsubst %,$(DRIVER_SHADERS)/%.spv,vert frag comp rgen rmiss)
