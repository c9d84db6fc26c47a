# `make lint`. clang-tidy leaves a stamp per source, so it runs in parallel and only on what
# changed; `make build/lint/ir/read.tidy` checks one file.

# $(call sources,PATTERN) names the project's files that match, with or without git.
sources = $(patsubst ./%,%,$(shell find . \( -name build -o -name '.?*' \) -prune -o \
	-type f -name '$(1)' -print))

LINT_C := $(call sources,*.c)
LINT_PYTHON = $(call sources,*.py)
LINT_SHELL = $(wildcard setup .ci/run) $(call sources,*.sh)
# A part whose sources need more include paths adds them to LINT_CPPFLAGS.
LINT_FLAGS = $(PROJECT_CPPFLAGS) $(LINT_CPPFLAGS) $(CPPFLAGS)

.PHONY: lint lint-format lint-tidy lint-python lint-shell lint-includes lint-links format
lint: lint-format lint-includes lint-links lint-python lint-shell lint-tidy

lint-includes lint-links: lint-%:
	$(PYTHON) scripts/check_$*.py

lint-format:
	@clang-format --dry-run --Werror $(LINT_C) $(call sources,*.h)

format:
	@clang-format -i $(LINT_C) $(call sources,*.h)

lint-python:
	$(if $(LINT_PYTHON),flake8 $(LINT_PYTHON))
	$(if $(LINT_PYTHON),mypy --strict --scripts-are-modules --cache-dir=build/mypy $(LINT_PYTHON))

lint-shell:
	shellcheck $(LINT_SHELL)
	@grep -rnE --include='*.c' --exclude-dir=support 'sh", "-e|geteuid\(\) [!=]= 0' tests; \
		test $$? = 1 || { echo "use test_script() or test_become_root() instead" >&2; false; }

lint-tidy: $(patsubst %.c,$(BUILD)/lint/%.tidy,$(LINT_C))

# The analyzer takes most of the time, so it gets less than its default of 225,000 steps a function.
# Each of Check's assertions forks the paths, which would use up any budget.
ANALYZER_STEPS := 30000
$(BUILD)/lint/tests/% $(BUILD)/lint/bench/%: ANALYZER_STEPS := 10000

# It also allocates a great deal, which goes faster in huge pages and with longer free lists.
TIDY_MALLOC := glibc.malloc.hugetlb=1:glibc.malloc.top_pad=16777216:glibc.malloc.tcache_count=1000

$(BUILD)/lint/%.tidy: %.c .clang-tidy | generated
	@mkdir -p $(@D)
	@echo clang-tidy $<
	@GLIBC_TUNABLES=$(TIDY_MALLOC) clang-tidy --quiet $< -- $(LINT_FLAGS) $(PROJECT_CFLAGS) \
		-Wp,-dependency-file,$@.d,-MT,$@,-MP \
		-Xclang -analyzer-config -Xclang max-nodes=$(ANALYZER_STEPS) >$@ 2>&1 || { cat $@; false; }
	@sed -zi 's|:.*/$<|:|' $@.d # it names the source by a path that would not outlast a move

-include $(wildcard $(patsubst %.c,$(BUILD)/lint/%.tidy.d,$(LINT_C)))
