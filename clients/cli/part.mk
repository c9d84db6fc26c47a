all: $(if $(OPTIMIZER_OBJECTS),$(BUILD)/spvcache)

# Vulkan is loaded only when it is needed, which keeps start-up short.
CLI_PROGRAM_OBJECTS := $(call objects,clients/cli clients/cli/hunt clients/cli/warm) $(CLIENT_OBJECTS) $(PROTOCOL_OBJECTS) \
		$(OPTIMIZER_OBJECTS) $(REDUCE_OBJECTS) $(VERIFY_OBJECTS) $(FOZ_OBJECTS) \
		$(BUILD)/obj/clients/layer/hash.o
CLI_PROGRAM_LIBS = $(FOZ_LIBS) -pthread -ldl
$(BUILD)/spvcache: $(CLI_PROGRAM_OBJECTS)
	$(LINK) $(CLI_PROGRAM_LIBS)
