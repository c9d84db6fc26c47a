all: $(BUILD)/spvcache $(BUILD)/spvcache-opt $(BUILD)/spvcache-reduce

CLI_PROGRAM_OBJECTS := $(call objects,cli) $(TOOLS) $(CLIENT_OBJECTS) \
	$(PROTOCOL_OBJECTS) $(OPTIMIZER_OBJECTS)
# Not libm, which would be a tenth of a command's start; libc has ldexp and frexp too.
CLI_PROGRAM_LIBS = $(FOZ_LIBS) $(PACKING_LIBS) -ldl -pthread
$(BUILD)/spvcache: $(CLI_PROGRAM_OBJECTS)
	$(LINK) $(CLI_PROGRAM_LIBS)

# These two take the command lines of spirv-opt and spirv-reduce. Starting is most of their time on
# a small shader, so they link no library but libc.
# Even loading libc is a quarter of spvcache-opt's time there.
DROPIN_LDFLAGS ?= $(if $(SANITIZE),,-static-pie)
# Not $(TOOLS), which a build for another system would lack the libraries' headers for.
OPT_PROGRAM_OBJECTS := $(call objects,cli/dropin cli/dropin/opt) $(STEPS_OBJECTS) \
	$(OPTIMIZER_OBJECTS) $(BUILD)/obj/base/text_file.o \
	$(patsubst %,$(BUILD)/obj/tools/common/%.o,alloc input_opened text)
$(BUILD)/spvcache-opt: $(OPT_PROGRAM_OBJECTS) $(BUILD)/obj/base/file.o \
		$(patsubst %,$(BUILD)/obj/tools/common/%.o,input interrupts output path streams terminal)
	$(LINK) -pthread $(DROPIN_LDFLAGS)

$(BUILD)/spvcache-reduce: $(call objects,cli/dropin cli/dropin/reduce) $(TOOLS) \
		$(OPTIMIZER_OBJECTS)
	$(LINK) -pthread
