all: $(if $(OPTIMIZER_OBJECTS),$(BUILD)/spvcache)

# Vulkan is loaded only when it is needed, which keeps start-up short.
$(BUILD)/spvcache: $(call objects,clients/cli clients/cli/warm) $(CLIENT_OBJECTS) $(PROTOCOL_OBJECTS) \
		$(OPTIMIZER_OBJECTS) $(REDUCE_OBJECTS) $(VERIFY_OBJECTS) $(FOZ_OBJECTS)
	$(LINK) $(FOZ_LIBS) -pthread -ldl
