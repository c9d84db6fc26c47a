# spvcache-opt and spvcache-reduce, which take the command lines of spirv-opt and spirv-reduce.

all: $(BUILD)/spvcache-opt $(BUILD)/spvcache-reduce

cli_objects = $(patsubst %,$(BUILD)/obj/clients/cli/%.o,$(1))
DROPIN_OBJECTS := $(call objects,clients/dropin) $(OPTIMIZER_OBJECTS) \
	$(call cli_objects,$(addprefix common/,alloc input interrupts output path streams text))

# Starting is most of its time on a small shader, so it links no library but libc.
$(BUILD)/spvcache-opt: $(call objects,clients/dropin/opt) $(DROPIN_OBJECTS) \
		$(call cli_objects,options/spec options/spec_constants options/spec_value)
	$(LINK) -pthread

$(BUILD)/spvcache-reduce: $(call objects,clients/dropin/reduce) $(DROPIN_OBJECTS) \
		$(call objects,clients/cli/reduce clients/cli/testing) $(REDUCE_OBJECTS) \
		$(call cli_objects,$(addprefix common/,executable json progress terminal))
	$(LINK) -pthread
