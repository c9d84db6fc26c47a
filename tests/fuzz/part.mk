# libFuzzer targets. `make fuzz` runs each for FUZZ_SECONDS and `make fuzz-NAME` one; they need
# clang. What they find becomes a test in the suite of the part at fault.

FUZZERS := module requests replies store foz export recording object
FUZZ_SECONDS ?= 1200
FUZZ_CC ?= clang
FUZZ_BUILD := build/fuzz
FUZZ_MODE := -O1 -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all \
	-fno-omit-frame-pointer -DSPVCACHE_CHECKED -DLEAST_GROWTH=4000

# A checked build refuses much that the product hands to its passes. This keeps only the guards.
$(BUILD)/obj/tests/fuzz/trusting_plan.o: passes/plan.c | generated
	@mkdir -p $(@D)
	$(COMPILE) -USPVCACHE_CHECKED -MMD -MP -c $< -o $@
TRUSTING_OPTIMIZER_OBJECTS := $(filter-out %/passes/plan.o,$(OPTIMIZER_OBJECTS)) \
	$(BUILD)/obj/tests/fuzz/trusting_plan.o

fuzz_target = $(patsubst %,$(BUILD)/obj/tests/fuzz/targets/%.o,$(1))

$(BUILD)/fuzz-module: $(call fuzz_target,mutator) $(TRUSTING_OPTIMIZER_OBJECTS) $(STEPS_OBJECTS)
$(BUILD)/fuzz-requests: $(patsubst %,$(BUILD)/obj/daemon/%.o,buffer worker/options stream) \
	$(PROTOCOL_OBJECTS) $(TRUSTING_OPTIMIZER_OBJECTS)
$(BUILD)/fuzz-replies: $(CLIENT_OBJECTS) $(PROTOCOL_OBJECTS)
$(BUILD)/fuzz-store: $(STORE_OBJECTS)
$(BUILD)/fuzz-foz: $(TOOLS) $(BUILD)/obj/tests/support/foz_writer.o
$(BUILD)/fuzz-export $(BUILD)/fuzz-recording: $(TOOLS)
$(BUILD)/fuzz-object: $(OBJECT_SAMPLES) $(RECORDING) $(BASE)
$(addprefix $(BUILD)/fuzz-,$(FUZZERS)): $(BUILD)/fuzz-%: $(call fuzz_target,%)
	$(LINK) -fsanitize=fuzzer $(STORE_LIBS) $(FOZ_LIBS)

$(BUILD)/tests/fuzz-seeds: $(call objects,tests/fuzz/seeds) $(TEST_SUPPORT_OBJECTS) \
		$(PROTOCOL_OBJECTS) $(OBJECT_SAMPLES) $(TOOLS) $(RECORDING) | $(BUILD)/tests
	$(LINK) $(FOZ_LIBS) $(PACKING_LIBS) $(CHECK_LIBS)

$(FUZZ_BUILD)/seeds/made: $(BUILD)/tests/fuzz-seeds $(wildcard tests/passes/cases/*/*) \
		| newer-tools
	@mkdir -p $(addprefix $(@D)/,$(FUZZERS))
	$< $(@D)
	cp tests/compatibility/*/export.spvcache $(@D)/export
	@touch $@

FUZZ_RUNS := $(addprefix fuzz-,$(FUZZERS))
.PHONY: fuzz $(FUZZ_RUNS)
fuzz:
	@status=0; for name in $(FUZZ_RUNS); do $(MAKE) --no-print-directory $$name || status=1; done; \
		exit $$status

FUZZ_MAX_BYTES := 8192
fuzz-store: FUZZ_MAX_BYTES := 64
$(FUZZ_RUNS): fuzz-%: $(FUZZ_BUILD)/seeds/made
	$(MAKE) BUILD=$(FUZZ_BUILD) CC=$(FUZZ_CC) MODE_FLAGS='$(FUZZ_MODE)' $(FUZZ_BUILD)/$@
	@mkdir -p $(FUZZ_BUILD)/corpus/$* $(FUZZ_BUILD)/findings
	$(FUZZ_BUILD)/$@ -max_total_time=$(FUZZ_SECONDS) -max_len=$(FUZZ_MAX_BYTES) -len_control=0 \
		-timeout=10 -rss_limit_mb=2048 -artifact_prefix=$(FUZZ_BUILD)/findings/$*- \
		$(FUZZ_BUILD)/corpus/$* $(FUZZ_BUILD)/seeds/$*
