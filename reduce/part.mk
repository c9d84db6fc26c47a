REDUCE_OBJECTS := $(call objects,reduce reduce/finders)
REDUCE_OBJECTS += $(BUILD)/obj/gen/requirement_tables.o

$(BUILD)/gen/requirement_tables.c: reduce/requirements.py $(BUILD)/gen/grammar_tables.c
	PYTHONPATH=ir/grammar $(PYTHON) -B $< > $@
