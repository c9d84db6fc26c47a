STEPS_OBJECTS := $(call objects,steps)
