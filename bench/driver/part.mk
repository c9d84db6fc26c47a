# Pipeline creation and code quality on AMD's compiler, which needs no GPU.

BENCHES += bench-driver
AMD_DRIVER ?= /usr/share/vulkan/icd.d/radeon_icd.$(shell uname -m).json

$(BUILD)/bench/driver: $(call objects,bench/driver) $(CONTENDER_OBJECTS) $(VERIFY_OBJECTS)
	@mkdir -p $(@D)
	$(LINK) $(CONTENDER_LIBS) $(VERIFY_LIBS)

.PHONY: bench-driver
bench-driver: $(BUILD)/bench/driver $(BENCH_SETS) $(PEER_TO_FETCH)
	$< $(AMD_DRIVER) $(PEER_LIBRARY) $(BENCH_SETS) $(if $(CORPUS),"$$CORPUS")
