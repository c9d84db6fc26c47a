#!/usr/bin/env bash
# use.sh PREFIX LIBRARY-FOLDER does what a user would with the installation there, in an empty
# working folder. The caller sets PATH and whatever pkg-config and the dynamic linker need.
set -euo pipefail
trap 'echo "use.sh: line $LINENO failed: $BASH_COMMAND" >&2' ERR
prefix=$1 libraries=$2 here=$(dirname "$0")

for tool in c++ cc glslangValidator pkg-config python3 spirv-val vkcube Xvfb; do
    command -v $tool >/dev/null || { echo "$tool is not installed" >&2 && exit 1; }
done
screen=
trap 'spvcache stop >/dev/null; [[ -z $screen ]] || kill "$screen"' EXIT
export SPVCACHE_TIMEOUT_MS=60000 GALLIVM_PERF=nopt MESA_SHADER_CACHE_DISABLE=true
[[ $(command -v spvcache) == "$prefix/bin/spvcache" ]]

# It warms and serves, and starts its daemon for that.
glslangValidator --quiet -V "$here/../../support/shaders/sample.comp" -o shader.spv
spvcache warm shader.spv >/dev/null
spvcache get shader.spv -o served.spv --json >served.json
grep -q '"cache": "hit"' served.json
grep -q '"status": "optimized"' served.json
spirv-val served.spv

# Build scripts get the stand-ins by PATH.
export PATH=$prefix/libexec/spvcache:$PATH
[[ $(command -v spirv-opt) -ef $prefix/bin/spvcache-opt ]]
[[ $(command -v spirv-reduce) -ef $prefix/bin/spvcache-reduce ]]
spirv-opt -O shader.spv -o optimized.spv
spirv-reduce shader.spv -o reduced.spv -- /bin/true >/dev/null 2>&1
for result in optimized.spv reduced.spv; do
    spirv-val $result
    (($(stat -c %s $result) < $(stat -c %s shader.spv)))
done

# Engines build against it.
read -ra flags < <(pkg-config --cflags --libs spvcache spvcache-opt)
read -ra client_flags < <(pkg-config --cflags --libs spvcache)
strict=(-Wall -Wextra -Wpedantic -Werror)
cc -std=c99 "${strict[@]}" "$here/consumer.c" "${flags[@]}" -o engine-c
c++ -std=c++11 "${strict[@]}" -x c++ "$here/consumer.c" "${flags[@]}" -o engine-c++
cc "$here/consumer.c" "$(pkg-config --variable=libdir spvcache-opt)/libspvcache-opt.a" \
    "${client_flags[@]}" -o engine-static
for engine in engine-*; do
    "./$engine" <shader.spv | cmp - served.spv
done
[[ $(pkg-config --variable=libdir spvcache) -ef $libraries ]]
[[ $(spvcache --version) == *" $(pkg-config --modversion spvcache)"* ]]

# A game goes through this installation's layer.
mkfifo display
Xvfb -displayfd 1 -nolisten tcp -noreset >display 2>/dev/null &
screen=$!
read -r number <display
export DISPLAY=:$number
VK_ICD_FILENAMES=${VK_ICD_FILENAMES:-/usr/share/vulkan/icd.d/lvp_icd.$(uname -m).json}
export VK_ICD_FILENAMES
VK_LOADER_DEBUG=layer spvcache run --json -- vkcube --c 2 >first 2>&1
layer=$(sed -n 's/.*Loading layer library \(.*spvcache.so\)$/\1/p' first | sort -u)
[[ $layer -ef $libraries/spvcache/libVkLayer_spvcache.so ]]
grep -q '"pipelines": 1,' first

# vkcube's shaders are too small to gain. One that can is optimized, and hits at the second launch.
printf '#version 450\nvoid main() {}\n' | glslangValidator --quiet -V --stdin -S comp -o large.spv
python3 "$here/../../support/shaders/add_unused.py" large.spv
cc "$here/game.c" -lvulkan -o game
for hits in 0 1; do
    spvcache run --json -- ./game <large.spv 2>report
    grep -q "\"optimized\": 1, .*\"hits\": $hits, \"fallbacks\": 0" report
done

# Whether 32-bit games can be served depends on the machine too, so doctor's status is not enough.
spvcache doctor --json >findings || true
for check in version layer; do
    grep -q "\"check\": \"$check\", \"status\": \"ok\"" findings
done
if [[ -e $prefix/lib32/spvcache ]]; then
    grep -q '"check": "layer32", "status": "ok"' findings
fi
