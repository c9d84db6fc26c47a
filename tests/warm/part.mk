# `spvcache warm`, run as users run it and judged through the library.

TEST_SUITES += warm

$(BUILD)/tests/warm: $(call objects,tests/warm) $(CLIENT_OBJECTS) $(PROTOCOL_OBJECTS) \
		$(TEST_SUPPORT_OBJECTS)
	$(LINK) $(FOZ_LIBS) $(CHECK_LIBS)

$(BUILD)/tests/warm-variants.spv: WARM_SHADER_FLAGS := -DVARIANTS
$(BUILD)/tests/warm-plain.spv $(BUILD)/tests/warm-variants.spv: tests/warm/shader.comp | $(BUILD)/tests
	glslangValidator --quiet --target-env vulkan1.1 --keep-uncalled $(WARM_SHADER_FLAGS) $< -o $@

test-warm: broken $(patsubst %,$(BUILD)/tests/%.spv,sample variants warm-plain warm-variants)
