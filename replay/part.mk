# It links libc alone, so that it runs wherever a game does.
REPLAY_OBJECTS := $(call objects,replay) $(BUILD)/obj/clients/lib/tally.o \
	$(patsubst %,$(BUILD)/obj/ir/%.o,arena cfg check debug dominators edit failure grammar list \
	module read read_foreign read_frame read_layout read_operands review) \
	$(BUILD)/obj/gen/grammar_tables.o $(RECORDING) $(BASE)

all: $(BUILD)/spvcache-replay
$(BUILD)/spvcache-replay: $(REPLAY_OBJECTS)
	$(LINK) -pthread -ldl

layer32: $(BUILD)/spvcache-replay32
$(BUILD)/spvcache-replay32: $(REPLAY_OBJECTS:$(BUILD)/obj/%=$(BUILD)/obj/32/%)
	$(LINK) -m32 -pthread -ldl

$(BUILD)/obj/32/gen/%.o: $(BUILD)/gen/%.c | generated
	@mkdir -p $(@D)
	$(COMPILE) -m32 -MMD -MP -c $< -o $@

.PHONY: vulkan-conditions
vulkan-conditions: | generated
	PYTHONPATH=ir/grammar $(PYTHON) -B replay/conditions.py $(VULKAN_REGISTRY) \
		>$(BUILD)/conditions.inc
	mv $(BUILD)/conditions.inc replay/conditions.inc
