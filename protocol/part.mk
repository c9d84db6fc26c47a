PROTOCOL_OBJECTS := $(call objects,protocol)
