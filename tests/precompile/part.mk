# From a launch to a launch that compiles nothing, as users run it, on Mesa 25's RADV.

TEST_SUITES += precompile
$(BUILD)/tests/precompile: $(call objects,tests/precompile) $(TEST_SUPPORT_OBJECTS) \
		$(PROTOCOL_OBJECTS)
	$(LINK) $(CHECK_LIBS)

FAULTY_LAYER := $(BUILD)/tests/faulty-layer
$(FAULTY_LAYER)/libVkLayer_faulty.so: $(BUILD)/obj/tests/precompile/programs/faulty_layer.o \
		$(SMALL_LAYER) tests/precompile/programs/faulty_layer.json
	install -D -m 644 -t $(@D) $(filter %.json,$^)
	$(LINK_LIBRARY)

test-precompile: $(WITH_RADV) $(BUILD)/tests/pipelines-app $(FAULTY_LAYER)/libVkLayer_faulty.so \
	$(BUILD)/tests/sample.spv $(patsubst %,$(DRIVER_SHADERS)/%.spv,vert frag comp rgen rmiss)
