#!/usr/bin/env bash
# Runs a command with Mesa 25's RADV as the only Vulkan driver, on a Navi 21 that the DRM shim
# pretends to be. `make mesa25` copies this to build/mesa25/with-radv, beside the driver.
set -euo pipefail

root=$(dirname "$(realpath "$0")")
libraries=$root/usr/lib/$(uname -m)-linux-gnu
manifests=("$root"/usr/share/vulkan/icd.d/radeon_icd*.json)
export VK_DRIVER_FILES=${manifests[0]}
export LD_LIBRARY_PATH=$libraries${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
export LD_PRELOAD=libamdgpu_noop_drm_shim.so
export AMDGPU_GPU_ID=navi21
export MESA_VK_WSI_DEBUG=sw,noshm,linear
# The shim is loaded before a sanitized program's runtime.
export ASAN_OPTIONS=verify_asan_link_order=0:${ASAN_OPTIONS-}
exec "$@"
