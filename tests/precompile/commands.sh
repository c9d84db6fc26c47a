# shellcheck shell=bash
# For the scripts of this suite. Only a launch is told about RADV: a replay must find it for itself.

# play NAME [KIND ROUTE]: prints the launch's report. RUN_OPTION is one more for `run`.
play() {
    "$WITH_RADV" spvcache run --json --app "$1" ${RUN_OPTION:+"$RUN_OPTION"} -- \
        "$SPVCACHE_BUILD/tests/pipelines-app" "$SPVCACHE_BUILD/tests/driver-shaders" . \
        "${2-compute}" "${3-modules}" >/dev/null 2>report
    cat report
}

# record NAME [KIND ROUTE]: a launch, after which the driver's cache is deleted.
record() {
    play "$@" >/dev/null
    rm -r cache
}

entries() {
    find cache -type f -path '*/??/*' | wc -l
}

# From here on, the driver has the faults that files in this folder ask for.
use_faults() {
    export VK_INSTANCE_LAYERS=VK_LAYER_TEST_faulty VK_LAYER_FAULTS=$PWD
    export VK_LAYER_PATH=$SPVCACHE_BUILD/tests/faulty-layer
}

await() {
    until "$@"; do
        ((SECONDS < 60))
        sleep 0.02
    done
}
