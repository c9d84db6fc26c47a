all: $(BUILD)/spvcache $(BUILD)/spvcache-opt $(BUILD)/spvcache-reduce

CLI_PROGRAM_OBJECTS := $(call objects,cli) $(TOOLS) $(CLIENT_OBJECTS) \
	$(PROTOCOL_OBJECTS) $(OPTIMIZER_OBJECTS)
# Not libm, which would be a tenth of a command's start; libc has ldexp and frexp too.
CLI_PROGRAM_LIBS = $(FOZ_LIBS) $(PACKING_LIBS) -ldl -pthread
$(BUILD)/spvcache: $(CLI_PROGRAM_OBJECTS)
	$(LINK) $(CLI_PROGRAM_LIBS)

# These two take the command lines of spirv-opt and spirv-reduce. Starting is most of their time on
# a small shader, so they link no library but libc.
DROPIN_OBJECTS := $(call objects,cli/dropin) $(TOOLS) $(OPTIMIZER_OBJECTS)
# Even loading libc is a quarter of spvcache-opt's time there.
DROPIN_LDFLAGS ?= $(if $(SANITIZE),,-static-pie)
$(BUILD)/spvcache-opt: $(call objects,cli/dropin/opt) $(STEPS_OBJECTS) $(DROPIN_OBJECTS)
	$(LINK) -pthread $(DROPIN_LDFLAGS)

$(BUILD)/spvcache-reduce: $(call objects,cli/dropin/reduce) $(DROPIN_OBJECTS)
	$(LINK) -pthread
