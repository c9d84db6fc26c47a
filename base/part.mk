# An archive, so that each program and library takes only the files that it calls.
BASE := $(BUILD)/obj/base.a
$(BASE): $(call objects,base)
