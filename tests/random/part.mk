# Generated shaders. `make soak` and `make soak-compared` run SOAK of them, from the seed SEED on.

TEST_SUITES += random

RANDOM_OBJECTS := $(call objects,tests/random) $(TEST_SUPPORT_OBJECTS) $(OPTIMIZER_OBJECTS) $(TOOLS)
RANDOM_LIBS = $(CHECK_LIBS) $(GLSLANG_LIBS) $(VERIFY_LIBS)

$(BUILD)/tests/random: $(RANDOM_OBJECTS)
	$(LINK) $(RANDOM_LIBS)

# The same with a faulty pass, whose soak the suite runs.
$(BUILD)/tests/broken/random: $(RANDOM_OBJECTS) $(call objects,tests/broken)
	@mkdir -p $(@D)
	$(BROKEN_LINK) $(RANDOM_LIBS)

test-random: newer-tools $(if $(SANITIZE),,$(BUILD)/tests/broken/random)

.PHONY: soak soak-compared
soak: $(BUILD)/tests/random $(BUILD)/spvcache
	SOAK=$(or $(SOAK),20000) REDUCE=$(or $(REDUCE),3) CK_RUN_CASE=shaders SPVCACHE_BUILD=$(BUILD) $<

soak-compared: $(BUILD)/tests/random $(BUILD)/spvcache newer-tools
	SOAK=$(or $(SOAK),20000) REDUCE=$(or $(REDUCE),3) CK_RUN_CASE=compared SPVCACHE_BUILD=$(BUILD) $<
