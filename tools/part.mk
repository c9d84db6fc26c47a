# An archive, so that a program which uses one tool does not link the libraries of the others.
TOOLS := $(BUILD)/obj/tools.a $(RECORDING) $(BASE)
$(BUILD)/obj/tools.a: $(call objects,tools/* tools/*/*) \
		$(IR_RAW_OBJECTS) $(patsubst %,$(BUILD)/obj/ir/%.o,arena failure list spec_constants \
		spec_literal) \
		$(BUILD)/obj/store/cap.o $(BUILD)/obj/store/packing.o $(BUILD)/obj/store/filter.o

FOZ_LIBS := -lcjson -ldeflate
# Vulkan's loader is opened only when it is needed, which keeps start-up short.
VERIFY_LIBS := -ldl -lm
