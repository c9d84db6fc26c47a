# Needs $(IR_OBJECTS) as well.
VALIDATE_OBJECTS := $(call objects,validate validate/*) $(BUILD)/obj/gen/signature_tables.o

$(BUILD)/gen/signature_tables.c: validate/instructions/signatures.py \
		validate/instructions/signatures.txt $(BUILD)/gen/grammar_tables.c
	PYTHONPATH=ir/grammar $(PYTHON) -B $< > $@
