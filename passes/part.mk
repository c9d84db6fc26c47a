OPTIMIZER_OBJECTS := $(IR_OBJECTS) $(call objects,passes passes/fold passes/hlsl) \
	$(BUILD)/obj/gen/optimizer_version.o

# Cached results are keyed on this hash, so any change to the optimizer retires them. It is also
# the library's fingerprint, hence steps/.
OPTIMIZER_SOURCES := $(sort $(wildcard steps/*.[ch] \
	ir/*.[ch] passes/*.[ch] passes/*.inc passes/fold/*.[ch] passes/hlsl/*.[ch])) \
	$(BUILD)/gen/grammar_tables.c

$(BUILD)/gen/optimizer_version.c: $(OPTIMIZER_SOURCES)
	@printf '#include "passes/optimize.h"\nuint64_t optimizer_version(void) { return 0x%sU; }\n' \
		"$$(cat $^ | sha256sum | cut -c1-16)" > $@
