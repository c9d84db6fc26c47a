CORE_GRAMMAR := $(SPIRV_INCLUDE)/spirv/unified1/spirv.core.grammar.json
GRAMMAR_INPUTS := $(CORE_GRAMMAR) ir/grammar/opcodes.txt ir/grammar/allow_list.txt

IR_OBJECTS := $(call objects,ir) $(BUILD)/obj/gen/grammar_tables.o

# Changes when SPIRV_HEADERS names another folder, whose files may well be older.
$(BUILD)/gen/spirv_headers: FORCE
	@mkdir -p $(@D)
	@echo '$(SPIRV_HEADERS)' | cmp -s - $@ || echo '$(SPIRV_HEADERS)' > $@

$(BUILD)/gen/grammar_tables.c: ir/grammar/generate.py $(GRAMMAR_INPUTS) $(BUILD)/gen/spirv_headers
	$(PYTHON) ir/grammar/generate.py $(GRAMMAR_INPUTS) > $@

$(BUILD)/obj/gen/%.o: $(BUILD)/gen/%.c
	@mkdir -p $(@D)
	$(COMPILE) -MMD -MP -c $< -o $@

.PHONY: FORCE
