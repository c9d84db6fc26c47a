# Programs in this tree link CLIENT_OBJECTS and PROTOCOL_OBJECTS; everyone else, the library.
CLIENT_OBJECTS := $(call objects,clients/lib) $(IR_RAW_OBJECTS) $(SETTINGS_OBJECTS)
CLIENT_SONAME := libspvcache.so.0

all: $(BUILD)/libspvcache.so $(BUILD)/include/spvcache.h

$(BUILD)/$(CLIENT_SONAME): $(CLIENT_OBJECTS) $(PROTOCOL_OBJECTS)
	$(LINK_LIBRARY) -Wl,-soname,$(CLIENT_SONAME)

$(BUILD)/libspvcache.so: $(BUILD)/$(CLIENT_SONAME)
	ln -sf $(CLIENT_SONAME) $@

$(BUILD)/include/spvcache.h: clients/lib/spvcache.h
	@mkdir -p $(@D)
	cp $< $@
