# Needs $(IR_OBJECTS) as well.
VALIDATE_OBJECTS := $(call objects,validate validate/*)
