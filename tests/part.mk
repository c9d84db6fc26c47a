# `make test`, `make lint` and `make check`. Each tests/NAME/part.mk adds NAME to TEST_SUITES and
# gives the rule for $(BUILD)/tests/NAME; what a suite needs only when it runs is a prerequisite
# of test-NAME.

include bench/rig/mesa25.mk tests/support/part.mk
TEST_SUITES :=
TORTURES := torture-sanitized torture-threads
include $(filter-out tests/support/%,$(wildcard tests/*/part.mk))

TESTS ?= $(TEST_SUITES)
TEST_RUNS := $(addprefix test-,$(TEST_SUITES))
.PHONY: test check $(TEST_RUNS)

# The longest start first, so that no core waits for the last one.
LONG_SUITES := passes random daemon cli corpus store verify folding layer warm
test: $(addprefix test-,$(filter-out $(SKIP),$(filter $(TESTS),$(LONG_SUITES)) $(TESTS)))

# Check's macros are slow to optimize. What the benchmarks and the soak use stays optimized, and so
# does the IR's suite, in which gcc would take each compound literal to be clobbered by setjmp.
OPTIMIZED_TESTS := $(wildcard tests/support/*.c) tests/support/generator/% tests/random/% tests/ir/%
$(BUILD)/obj/tests/%.o: private TEST_FLAGS = \
	$(if $(filter $(OPTIMIZED_TESTS),$<),,-O0)

$(addprefix $(BUILD)/tests/,$(TEST_SUITES)): | $(BUILD)/tests
$(BUILD)/tests:
	@mkdir -p $@

# PEER=prefix puts that SPIRV-Tools ahead of the system's.
RUN_SUITE = $(if $(PEER),PATH="$(abspath $(PEER))/bin:$$PATH" )SPVCACHE_BUILD=$(BUILD) $<
$(TEST_RUNS): test-%: $(BUILD)/tests/% all
	$(RUN_SUITE)

# The full rounds of the seeded fault tests, one at a time.
.PHONY: torture $(TORTURES)
$(TORTURES): export TORTURE := 1
torture:
	@status=0; for name in $(TORTURES); do $(MAKE) --no-print-directory $$name || status=1; done; \
		exit $$status

# The suites of the parts that have threads, in their quick rounds, under TSan.
torture-threads:
	env -u TORTURE $(MAKE) SANITIZE=thread test TESTS="store daemon lib embed warm transfer fossilize layer"

# A sanitized program takes ten times as long to start, and a driver or validator inside one twice
# as long to run. These suites do little else, so `make check` runs them in the plain build alone.
SLOW_WHEN_SANITIZED := bisect_run cli corpus doctor driver dropin precompile random recorder \
	reduce replay verify warm
torture-sanitized:
	env -u TORTURE $(MAKE) SANITIZE=1 test TESTS="$(SLOW_WHEN_SANITIZED)"

# Given several jobs, the two halves run side by side, so that one computes while the other waits.
# Each first builds without running, or make would put off a long suite that lacks a prerequisite.
.PHONY: check-plain check-sanitized
check: check-plain check-sanitized

check-plain: corpus mesa25 newer-tools
	$(MAKE) WERROR=1 SANITIZE= bench-programs test RUN_SUITE=
	$(MAKE) WERROR=1 SANITIZE= test

check-sanitized: corpus mesa25 newer-tools
	$(MAKE) WERROR=1 SANITIZE=1 SKIP="$(SLOW_WHEN_SANITIZED)" test RUN_SUITE=
	$(MAKE) WERROR=1 SANITIZE=1 SKIP="$(SLOW_WHEN_SANITIZED)" test

include tests/lint.mk
