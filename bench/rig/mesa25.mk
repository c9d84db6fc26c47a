# `make mesa25` unpacks Mesa 25's RADV for tests and benchmarks. `$(WITH_RADV) COMMAND` runs on it.

# Shared by the plain and the sanitized build.
MESA25 := build/mesa25
WITH_RADV := $(MESA25)/with-radv

.PHONY: mesa25
mesa25: $(WITH_RADV)

$(MESA25):
	rm -rf $@.new
	bench/rig/unpack.sh bookworm-backports $@.new mesa-vulkan-drivers mesa-drm-shim libdrm2 \
		libdrm-amdgpu1
	mv $@.new $@

$(WITH_RADV): bench/rig/with-radv.sh | $(MESA25)
	cp $< $@
