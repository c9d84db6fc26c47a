# Generated shaders with known results. `make soak` runs SOAK of them, from the seed SEED on.

TEST_SUITES += random

# glslang's libraries need the SPIRV-Tools that they were built with, so PEER does not apply.
GLSLANG_LIBS = -Wl,--start-group -lglslang-default-resource-limits \
	$(shell $(PKG_CONFIG) --libs glslang spirv SPIRV-Tools) -Wl,--end-group -lstdc++

$(BUILD)/tests/random: $(call objects,tests/random) $(BUILD)/obj/tests/corpus/spirv_tools.o \
		$(TEST_SUPPORT_OBJECTS) $(OPTIMIZER_OBJECTS) $(VERIFY_OBJECTS)
	$(LINK) $(CHECK_LIBS) $(GLSLANG_LIBS) $(VERIFY_LIBS)

.PHONY: soak
soak: $(BUILD)/tests/random
	SOAK=$(or $(SOAK),20000) CK_RUN_CASE=shaders SPVCACHE_BUILD=$(BUILD) $<
