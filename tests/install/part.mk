# Installing what is already built, and `setup`. `make test-package` is the full round.

# Programs that are built without the sanitizers cannot load libraries that are built with them.
ifndef SANITIZE
TEST_SUITES += install
endif

$(BUILD)/tests/install: $(call objects,tests/install) $(TEST_SUPPORT_OBJECTS)
	$(LINK) $(CHECK_LIBS)

test-install: layer32 windows-syntax $(BUILD)/tests/sample.spv

$(BUILD)/lint/tests/install/user/%: LINT_CPPFLAGS += -Iclients/lib -Iclients/embed

.PHONY: test-package
test-package: deb
	tests/install/package.sh $(BUILD)/deb
