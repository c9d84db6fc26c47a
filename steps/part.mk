# Needs $(OPTIMIZER_OBJECTS) as well.
STEPS_OBJECTS := $(call objects,steps) $(BUILD)/obj/gen/spelling_tables.o $(VALIDATE_OBJECTS)

$(BUILD)/gen/spelling_tables.c: steps/spellings.py $(SPIRV_GRAMMAR)
	@mkdir -p $(@D)
	PYTHONPATH=ir/grammar $(PYTHON) -B $< > $@
