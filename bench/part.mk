# `make bench`. Each bench/NAME/part.mk builds $(BUILD)/bench/NAME, runs it as bench-NAME and
# adds that target to BENCHES.

BENCH_SUPPORT_OBJECTS := $(BUILD)/obj/bench/support.a
$(BENCH_SUPPORT_OBJECTS): $(call objects,bench/support)

# For a benchmark that runs our optimizer and spirv-opt in its own process.
COMPARISON_OBJECTS := $(BENCH_SUPPORT_OBJECTS) $(TEST_SUPPORT_OBJECTS) $(OPTIMIZER_OBJECTS)
COMPARISON_LIBS = $(CHECK_LIBS) -ldl -lm

# Debian 12's SPIRV-Tools has no C interface to its optimizer, so without PEER the newest is fetched.
FETCHED_PEER := build/peer
PEER_LIBRARY := $(or $(PEER),$(FETCHED_PEER))/lib/libSPIRV-Tools-opt.so
PEER_TO_FETCH := $(if $(PEER),,$(PEER_LIBRARY))

$(FETCHED_PEER)/lib/libSPIRV-Tools-opt.so:
	@command -v micromamba >/dev/null || { echo >&2 "This benchmark needs a recent SPIRV-Tools" \
		"built as shared libraries. Pass its prefix as PEER=dir, or install micromamba and" \
		"it is fetched from conda-forge."; false; }
	micromamba create --yes --quiet --prefix $(abspath $(FETCHED_PEER)) --channel conda-forge \
		spirv-tools

# A folder of generated shaders gets its name only once it is complete.
SHADERS := build/shaders
BENCH_SETS := $(SHADERS)/large $(PACKAGED_CORPUS)

$(SHADERS)/%: $(wildcard bench/shaders/*.py bench/shaders/*.glsl)
	rm -rf $@ $@.new
	$(PYTHON) -B bench/shaders/write_shaders.py $* $@.new
	mv $@.new $@

CHART_PYTHON := PYTHONPATH=bench/support $(PYTHON) -B

BENCHES :=
include $(wildcard bench/*/part.mk)

.PHONY: bench bench-programs
bench-programs: $(patsubst %/part.mk,$(BUILD)/%,$(wildcard bench/*/part.mk))

# One at a time, so that none is timed against another or against a compiler.
bench: all bench-programs
	@status=0; for name in $(BENCHES); do $(MAKE) --no-print-directory $$name || status=1; done; \
		exit $$status
