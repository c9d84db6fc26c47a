SETTINGS_OBJECTS := $(call objects,settings) $(BASE)
