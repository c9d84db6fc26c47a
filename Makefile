# One non-recursive build. Each folder describes its own targets in a part.mk, included below.
#
#   make                    the product, in build/
#   make check              all tests, and most of them again under the sanitizers
#   make lint               the linters
#   make test               the tests alone; TESTS="passes store" picks suites
#   make SANITIZE=1 ...     the same under ASan and UBSan, in build/sanitize/
#   make SANITIZE=thread    the same under TSan, in build/thread/
#   make WERROR=1 ...       warnings are errors

VERSION := 0.1.0
PKG_CONFIG ?= pkg-config
PYTHON ?= python3
CFLAGS ?= -O2 -g

ifeq ($(SANITIZE),thread)
BUILD ?= build/thread
MODE_FLAGS := -O1 -fsanitize=thread -fno-omit-frame-pointer -DSPVCACHE_CHECKED
# The first report ends the program, so that the test which started it fails.
export TSAN_OPTIONS ?= halt_on_error=1 atexit_sleep_ms=0 suppressions="$(CURDIR)/tests/tsan.supp"
else ifdef SANITIZE
BUILD ?= build/sanitize
MODE_FLAGS := -Og -fsanitize=address,undefined -fno-sanitize-recover=all \
	-fno-omit-frame-pointer -DSPVCACHE_CHECKED -DLEAST_GROWTH=20000
# The tests start thousands of processes. Each would relocate UBSan's tables, and at its exit search
# the 6 MB of data in gcc's shared libubsan for pointers.
PROGRAM_FLAGS := -no-pie $(if $(findstring clang,$(shell $(CC) --version)),,-static-libubsan)
# Keeps the shadow of a new arena chunk, which is about to be poisoned, in place of mapping it anew.
export ASAN_OPTIONS ?= clear_shadow_mmap_threshold=4194304
else
BUILD ?= build
endif

PROJECT_CPPFLAGS := -I. -I$(BUILD)/gen -D_GNU_SOURCE -DSPVCACHE_VERSION='"$(VERSION)"'
# Folding must give the same bits on every compiler, hence no contraction.
PROJECT_CFLAGS := -std=c11 -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes \
	-ffp-contract=off -fvisibility=hidden -fPIC $(if $(WERROR),-Werror)

COMPILE = $(CC) $(PROJECT_CPPFLAGS) $(CPPFLAGS) $(PROJECT_CFLAGS) $(CFLAGS) $(MODE_FLAGS) \
	$(TEST_FLAGS)
LINK_OBJECTS = $(CC) $(CFLAGS) $(MODE_FLAGS) $(LDFLAGS) -o $@ $(filter %.o,$^) \
	-Wl,--start-group $(filter %.a,$^) -Wl,--end-group
# Use in a recipe, followed by the libraries that the target needs.
LINK = $(LINK_OBJECTS) $(PROGRAM_FLAGS)
# clang leaves the sanitizers' symbols for the program to define.
LINK_LIBRARY = $(LINK_OBJECTS) -shared $(if $(SANITIZE),,-z defs)

# $(call objects,FOLDER...) names the object of each C file in those folders.
objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard $(addsuffix /*.c,$(1))))

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.PHONY: all generated clean FORCE

# In dependency order: a part may use the variables of those before it.
PARTS := base ir passes validate steps
PARTS += settings protocol recording store daemon
PARTS += clients/lib clients/layer clients/embed
PARTS += replay tools cli
PARTS += manual scripts packaging ports tests bench
include $(wildcard $(addsuffix /part.mk,$(PARTS)))

$(BUILD)/obj/%.o: %.c | generated
	@mkdir -p $(@D)
	$(COMPILE) -MMD -MP -c $< -o $@

$(BUILD)/obj/%.a:
	@rm -f $@
	@$(AR) rcsP --thin $@ $^

clean:
	rm -rf build

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
