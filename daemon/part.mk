DAEMON_OBJECTS := $(call objects,daemon)
DAEMON_LIBS = $(shell $(PKG_CONFIG) --libs libuv libsystemd)

all: $(BUILD)/spvcached
$(BUILD)/spvcached: $(DAEMON_OBJECTS) $(PROTOCOL_OBJECTS) $(STORE_OBJECTS) $(OPTIMIZER_OBJECTS)
	$(LINK) $(DAEMON_LIBS) $(STORE_LIBS) $(OPTIMIZER_LIBS)
