# The layer beside a stand-in for Fossilize, through the machine's own loader.

TEST_SUITES += recorder
$(BUILD)/tests/recorder: $(call objects,tests/recorder) $(TEST_SUPPORT_OBJECTS) $(PROTOCOL_OBJECTS)
	$(LINK) $(FOZ_LIBS) $(CHECK_LIBS)

$(BUILD)/tests/recorded-game: $(BUILD)/obj/tests/recorder/programs/game.o | $(BUILD)/tests
	$(LINK) -lvulkan

$(BUILD)/tests/libVkLayer_steam_fossilize.so: $(SMALL_LAYER) \
		$(BUILD)/obj/tests/recorder/programs/recorder_layer.o | $(BUILD)/tests
	$(LINK_LIBRARY)

test-recorder: $(addprefix $(BUILD)/tests/,recorded-game libVkLayer_steam_fossilize.so \
	sample.spv warm-variants.spv)
