# The library as a program sees it: through libspvcache.so, against the daemon and against fakes.

TEST_SUITES += lib
CLIENT_LINK_FLAGS = -L$(BUILD) -lspvcache -Wl,-rpath,'$$ORIGIN/..'

$(BUILD)/tests/lib: $(call objects,tests/lib) $(TEST_SUPPORT_OBJECTS) $(PROTOCOL_OBJECTS) \
		$(BUILD)/obj/clients/lib/stage.o $(BUILD)/libspvcache.so
	$(LINK) $(CLIENT_LINK_FLAGS) $(CHECK_LIBS) -pthread

# The manual's example, built from the public header alone.
$(BUILD)/tests/lib-example: docs/libraries.md $(BUILD)/include/spvcache.h $(BUILD)/libspvcache.so \
		| $(BUILD)/tests
	sed -n '/^## The optimizer library/q; /^```c$$/,/^```$$/{/^```/!p}' $< | \
		$(CC) -std=c99 -Wall -Wextra -Wpedantic -Werror \
		$(MODE_FLAGS) -I$(BUILD)/include -x c - -o $@ $(CLIENT_LINK_FLAGS)

test-lib: $(BUILD)/tests/lib-example
