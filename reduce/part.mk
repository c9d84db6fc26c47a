REDUCE_OBJECTS := $(call objects,reduce reduce/finders)
