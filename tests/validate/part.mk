# A case for each family of the validator's rules on instructions. spirv-val judges each as well.

TEST_SUITES += validate

$(BUILD)/tests/validate: $(call objects,tests/validate) $(TEST_SUPPORT_OBJECTS) \
		$(VALIDATE_OBJECTS) $(IR_OBJECTS)
	$(LINK) $(CHECK_LIBS)

test-validate: newer-tools
