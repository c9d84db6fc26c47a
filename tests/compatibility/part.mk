# What users stored with a release, and programs written for it, against today's build.

TEST_SUITES += compatibility

# The recorded entries are root's, which anybody becomes in a user namespace.
$(BUILD)/tests/compatibility: tests/compatibility/part.mk
	printf '#!/bin/sh\nexec unshare --map-root-user $(PYTHON) -B %s "$$@"\n' \
		tests/compatibility/run_compatibility.py >$@
	chmod +x $@

OLD_CLIENT_OBJECT := $(BUILD)/obj/tests/compatibility/library_client.o
$(OLD_CLIENT_OBJECT) $(BUILD)/lint/tests/compatibility/library_client.tidy: \
	private PROJECT_CPPFLAGS := -Itests/compatibility/d942125/include

# By the file names that a program built with that release asks for.
OLD_CLIENT_LINK = $(LINK) -L$(BUILD) -Wl,-rpath,'$$ORIGIN/..' -l:libspvcache.so.0
$(BUILD)/tests/old-client-shared: $(OLD_CLIENT_OBJECT) | all $(BUILD)/tests
	$(OLD_CLIENT_LINK) -l:libspvcache-opt.so.0
$(BUILD)/tests/old-client-static: $(OLD_CLIENT_OBJECT) $(BUILD)/libspvcache-opt.a \
		| all $(BUILD)/tests
	$(OLD_CLIENT_LINK)

test-compatibility: $(BUILD)/tests/old-client-shared $(BUILD)/tests/old-client-static
