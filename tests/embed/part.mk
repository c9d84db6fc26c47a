# The optimizer's library as a program sees it.

TEST_SUITES += embed
EMBED_LINK_FLAGS = -L$(BUILD) -lspvcache-opt -Wl,-rpath,'$$ORIGIN/..'
EMBED_STRICT_FLAGS = -Wall -Wextra -Wpedantic -Werror $(MODE_FLAGS) -I$(BUILD)/include

$(BUILD)/tests/embed: $(call objects,tests/embed) $(TEST_SUPPORT_OBJECTS) $(BUILD)/libspvcache-opt.so
	$(LINK) $(EMBED_LINK_FLAGS) $(CHECK_LIBS) -pthread -lm

$(BUILD)/tests/embed-example.c: docs/libraries.md | $(BUILD)/tests
	sed -n '1,/^## The optimizer library/d; /^```c$$/,/^```$$/{/^```/!p}' $< >$@

$(BUILD)/tests/embed-shared: $(BUILD)/tests/embed-example.c $(BUILD)/include/spvcache_opt.h \
		$(BUILD)/libspvcache-opt.so
	$(CC) -std=c99 $(EMBED_STRICT_FLAGS) $< -o $@ $(EMBED_LINK_FLAGS)

# As C++, in a program that has its own use for two of the optimizer's names.
$(BUILD)/tests/embed-static: $(BUILD)/tests/embed-example.c $(BUILD)/include/spvcache_opt.h \
		$(BUILD)/libspvcache-opt.a
	{ cat $<; echo 'extern "C" { int optimize, arena_free; }'; } | $(CXX) -std=c++11 \
		$(EMBED_STRICT_FLAGS) -x c++ - -x none $(BUILD)/libspvcache-opt.a -o $@

test-embed: newer-tools $(addprefix $(BUILD)/tests/,embed-shared embed-static sample.spv variants.spv \
	features.spv)
