# A pipeline's stages together: drawn before and after, under Khronos's validation layer.

TEST_SUITES += link

$(BUILD)/tests/link: $(call objects,tests/link) $(TEST_SUPPORT_OBJECTS) $(BUILD)/libspvcache-opt.so
	$(LINK) $(EMBED_LINK_FLAGS) $(CHECK_LIBS)

$(BUILD)/tests/draw-stages: $(BUILD)/obj/tests/link/programs/draw_stages.o | $(BUILD)/tests
	$(LINK) -lvulkan

test-link: newer-tools $(BUILD)/tests/draw-stages
