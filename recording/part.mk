# An archive, so that the layer takes neither the decoder nor the names. It needs $(BASE).
RECORDING := $(BUILD)/obj/recording.a
$(RECORDING): $(call objects,recording)
RECORDING_32 := $(BUILD)/obj/32/recording.a
$(RECORDING_32): $(patsubst $(BUILD)/obj/%,$(BUILD)/obj/32/%,$(call objects,recording))
