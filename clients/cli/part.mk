all: $(BUILD)/spvcache

CLI_FOLDERS := clients/cli $(patsubst %/,%,$(wildcard clients/cli/*/))
CLI_PROGRAM_OBJECTS := $(call objects,$(CLI_FOLDERS)) $(CLIENT_OBJECTS) $(PROTOCOL_OBJECTS) \
		$(SETTINGS_OBJECTS) $(OPTIMIZER_OBJECTS) $(REDUCE_OBJECTS) $(VERIFY_OBJECTS) \
		$(BUILD)/obj/clients/layer/hash.o
# Vulkan is loaded only when it is needed, which keeps start-up short.
CLI_PROGRAM_LIBS = $(FOZ_LIBS) -pthread -ldl
$(BUILD)/spvcache: $(CLI_PROGRAM_OBJECTS)
	$(LINK) $(CLI_PROGRAM_LIBS)

# The reader and the writer of export files need no daemon, so tests link them alone.
TRANSFER_FORMAT_OBJECTS := $(patsubst %,$(BUILD)/obj/clients/cli/%.o,common/alloc \
	$(addprefix transfer/,frames reader records writer))
