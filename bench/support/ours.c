/* Times our optimizer. As in a worker, one Optimizer serves every job. */
#include "bench/support/bench.h"
#include "bench/support/optimizers.h"

Outcome ours_optimize_prepared(Input input, const PreparedModule *prepared, OptimizeOptions options)
{
    static Optimizer *optimizer;
    if (!optimizer)
        optimizer = optimizer_create();
    if (!optimizer)
        bench_fail("out of memory");

    OptimizeResult result;
    double start = bench_now();
    if (prepared)
        optimize_prepared(optimizer, prepared, &options, &result);
    else
        optimize(optimizer, input.code.data, input.code.size, &options, &result);
    double seconds = bench_now() - start;
    if (result.fallback || result.status == OPTIMIZE_INVALID)
        bench_fail("the optimizer failed on %s: %s", input.path, result.detail);
    return (Outcome){
        result.status == OPTIMIZE_OPTIMIZED, {(char *)result.code, result.size}, seconds};
}

Outcome ours_optimize(Input input, OptimizeOptions options)
{
    return ours_optimize_prepared(input, NULL, options);
}
