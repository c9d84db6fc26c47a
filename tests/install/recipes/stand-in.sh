#!/bin/sh
# Stands in for dxc or slangc, by the name that it is called. It takes only the command line that was
# checked against that compiler's manual, and has glslang make a module of the same kind.
set -eu
case "${0##*/} $*" in
"dxc -spirv -fcgl -fspv-target-env=vulkan1.1 -T ps_6_0 -E main shaders/sky.hlsl -Fo plain.spv")
    glslangValidator --target-env vulkan1.1 -D -Od -S frag -e main shaders/sky.hlsl -o plain.spv
    ;;
"slangc shaders/sky.slang -target spirv -O0 -entry main -stage fragment -o plain.spv")
    glslangValidator --target-env vulkan1.2 shaders/sky.frag -o plain.spv
    ;;
*)
    echo "this command line has not been checked: ${0##*/} $*" >&2
    exit 1
    ;;
esac
