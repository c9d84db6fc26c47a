# The optimizer beside spirv-opt, both in one process.

BENCHES += bench-optimizer

# Debian 12's SPIRV-Tools has no C interface to its optimizer, so without PEER the newest is fetched.
FETCHED_PEER := build/peer
PEER_LIBRARY := $(or $(PEER),$(FETCHED_PEER))/lib/libSPIRV-Tools-opt.so

$(FETCHED_PEER)/lib/libSPIRV-Tools-opt.so:
	@command -v micromamba >/dev/null || { echo >&2 "This benchmark needs a recent SPIRV-Tools" \
		"built as shared libraries. Pass its prefix as PEER=dir, or install micromamba and" \
		"it is fetched from conda-forge."; false; }
	micromamba create --yes --quiet --prefix $(abspath $(FETCHED_PEER)) --channel conda-forge \
		spirv-tools

$(BUILD)/bench/optimizer: $(call objects,bench/optimizer) $(BENCH_SUPPORT_OBJECTS) \
		$(TEST_SUPPORT_OBJECTS) $(OPTIMIZER_OBJECTS)
	@mkdir -p $(@D)
	$(LINK) $(CHECK_LIBS) -ldl -lm

.PHONY: bench-optimizer
bench-optimizer: $(BUILD)/bench/optimizer corpus $(if $(PEER),,$(PEER_LIBRARY))
	$< $(PEER_LIBRARY) $(PACKAGED_CORPUS) $(if $(CORPUS),"$$CORPUS")
