#!/usr/bin/env bash
# make_root.sh FOLDER installs Debian 13 there, with the rig's drivers and programs.
set -euo pipefail
here=$(dirname "$0") root=$1

drivers=(mesa-vulkan-drivers mesa-drm-shim xvfb)
programs=(dolphin-emu dxvk-wine64 gtk-4-examples retroarch wine wine64)
ours=(python3 libcjson1 libdeflate0 liblmdb0 libseccomp2 libsystemd0 libuv1t64 libxxhash0
    liblz4-1 libnettle8t64 libzstd1)

mkdir -p "$root"
# By way of an archive, the files belong to the caller, who need not be root.
mmdebstrap --quiet --variant=apt --include="${drivers[*]} ${programs[*]} ${ours[*]}" \
    --dpkgopt='path-exclude=/usr/share/doc/*' --dpkgopt='path-exclude=/usr/share/locale/*' \
    trixie - "$("$here/mirror.sh")" | tar --extract --directory="$root" ./etc ./usr ./var/cache

# Debian 13 has neither DXVK 3 nor llama.cpp, which brings its own C library.
"$here/unpack.sh" sid "$root/opt/sid" dxvk-wine64 llama.cpp-tools libllama0 libggml0 \
    libggml0-backend-vulkan libc6 libgcc-s1 libgomp1 libstdc++6
# ggml looks for its back ends in one fixed place.
ln -s /opt/sid/usr/lib/x86_64-linux-gnu/ggml "$root/usr/lib/x86_64-linux-gnu/ggml"
