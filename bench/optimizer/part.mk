# The optimizer beside spirv-opt, both in one process.

BENCHES += bench-optimizer
CHART ?= $(BUILD)/bench/speed.svg

$(BUILD)/bench/optimizer: $(call objects,bench/optimizer) $(COMPARISON_OBJECTS)
	@mkdir -p $(@D)
	$(LINK) $(COMPARISON_LIBS)

.PHONY: bench-optimizer
bench-optimizer: $(BUILD)/bench/optimizer $(SHADERS)/debug $(BENCH_SETS) $(PEER_TO_FETCH)
	$(CHART_PYTHON) bench/optimizer/chart.py $(CHART) $< $(PEER_LIBRARY) $(SHADERS)/debug \
		$(BENCH_SETS) $(if $(CORPUS),"$$CORPUS")

# Debian 12's glslang crashes on many shaders with -gVS.
$(SHADERS)/debug: private export PATH := $(abspath $(NEWER_TOOLS))/bin:$(PATH)
$(SHADERS)/debug: | newer-tools
