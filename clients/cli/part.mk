all: $(if $(OPTIMIZER_OBJECTS),$(BUILD)/spvcache)

# Linked against libc alone, which keeps start-up short and lets the program run from anywhere.
$(BUILD)/spvcache: $(call objects,clients/cli) $(CLIENT_OBJECTS) $(PROTOCOL_OBJECTS) \
		$(OPTIMIZER_OBJECTS) $(VERIFY_OBJECTS)
	$(LINK) -pthread -ldl
