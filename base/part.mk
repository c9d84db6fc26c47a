# An archive, so that each program and library takes only the files that it calls. The layer and the
# libraries run inside other programs, so nothing here may exit, print or keep state.
BASE := $(BUILD)/obj/base.a
$(BASE): $(call objects,base)
