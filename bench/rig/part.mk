# Real programs on Mesa 25's compilers, with and without the Vulkan layer.

BENCHES += bench-rig
RIG_ROOT := build/rig-root
RIG_PARTS := $(BUILD)/bench/rig
RIG_BUILD ?= $(BUILD)
RIG_CHART ?= $(RIG_PARTS)/precompiled.svg
MINGW_CC ?= x86_64-w64-mingw32-gcc

$(RIG_ROOT):
	rm -rf $@.new
	bench/rig/make_root.sh $@.new
	mv $@.new $@

$(RIG_PARTS)/above.so $(RIG_PARTS)/below.so: $(call objects,bench/rig/timer)
	@mkdir -p $(@D)
	$(LINK_LIBRARY) -lxxhash

$(RIG_PARTS)/replay: $(call objects,bench/rig/replay) $(TOOLS)
	@mkdir -p $(@D)
	$(LINK) $(VERIFY_LIBS)

$(RIG_PARTS)/direct3d.exe: $(wildcard bench/rig/direct3d/*.[ch])
	@mkdir -p $(@D)
	$(MINGW_CC) -I. $(PROJECT_CFLAGS) -O1 -o $@ $(filter %.c,$^) -ld3d9 -ld3d11 -ld3dcompiler_47

$(BUILD)/lint/bench/rig/direct3d/%: private LINT_FLAGS := -I.

$(RIG_PARTS): $(addprefix $(RIG_PARTS)/,above.so below.so replay direct3d.exe)

.PHONY: rig bench-rig $(RIG_PARTS)
rig: $(RIG_PARTS) $(RIG_ROOT) $(PACKAGED_CORPUS)

bench-rig: rig $(if $(filter $(BUILD),$(RIG_BUILD)),all)
	$(CHART_PYTHON) bench/rig/launch_chart.py $(RIG_CHART) \
		bench/rig/enter.sh $(RIG_ROOT) $(RIG_BUILD) $(if $(CORPUS),"$$CORPUS") -- \
		python3 -B bench/rig/run_rig.py --parts $(RIG_PARTS) --build $(realpath $(RIG_BUILD)) \
		--packaged $(PACKAGED_CORPUS) $(if $(CORPUS),--corpus "$$(realpath -- "$$CORPUS")") \
		--programs $(PROGRAMS) --cases $(CASES) --drivers $(DRIVERS) \
		$(if $(RIG_SECONDS),--seconds $(RIG_SECONDS)) $(if $(SAMPLE),--sample $(SAMPLE)) \
		$(if $(FRIEND),--friend $(FRIEND)) $(if $(KEEP),--keep $(RIG_PARTS)/modules)
