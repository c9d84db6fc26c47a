TEST_SUITES += recording
$(BUILD)/tests/recording: $(call objects,tests/recording) $(OBJECT_SAMPLES) $(RECORDING) \
		$(TEST_SUPPORT_OBJECTS) $(BASE)
	$(LINK) $(CHECK_LIBS)

$(BUILD)/tests/sample-ids32: $(BUILD)/obj/32/tests/recording/programs/sample_ids.o \
		$(OBJECT_SAMPLES:$(BUILD)/obj/%=$(BUILD)/obj/32/%) $(RECORDING_32) \
		$(BUILD)/obj/32/base.a | $(BUILD)/tests
	$(LINK) -m32

test-recording: $(if $(SANITIZE),,$(BUILD)/tests/sample-ids32)
