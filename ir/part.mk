# The build reads no SPIR-V headers: all that it knows of the grammar is in ir/grammar/spirv.txt.
SPIRV_GRAMMAR := ir/grammar/spirv.txt ir/grammar/table.py

IR_OBJECTS := $(call objects,ir) $(BUILD)/obj/gen/grammar_tables.o \
	$(BUILD)/obj/gen/requirement_tables.o

# What libspvcache needs to tell whether a module has debug information.
IR_RAW_OBJECTS := $(BUILD)/obj/ir/raw_edit.o $(BUILD)/obj/ir/raw_strip.o

generated: $(BUILD)/gen/spirv_names.h

$(BUILD)/gen/spirv_names.h: ir/grammar/names.py $(SPIRV_GRAMMAR)
	@mkdir -p $(@D)
	$(PYTHON) -B $< > $@

$(BUILD)/gen/grammar_tables.c: ir/grammar/generate.py $(SPIRV_GRAMMAR) \
		ir/grammar/opcodes.txt ir/grammar/allow_list.txt
	@mkdir -p $(@D)
	$(PYTHON) -B $< > $@

$(BUILD)/gen/requirement_tables.c: ir/grammar/requirements.py $(BUILD)/gen/grammar_tables.c
	$(PYTHON) -B $< > $@

$(BUILD)/obj/gen/%.o: $(BUILD)/gen/%.c | generated
	@mkdir -p $(@D)
	$(COMPILE) -MMD -MP -c $< -o $@

.PHONY: spirv-grammar
spirv-grammar:
	$(if $(FROM),,$(error name a checkout or prefix of SPIRV-Headers, as in: make $@ FROM=dir))
	$(PYTHON) -B ir/grammar/extract.py '$(FROM)'
