/* Calls into SPIRV-Tools through dlopen, so that the benchmark builds without a recent one. */
#include "bench/support/bench.h"
#include "bench/support/optimizers.h"

#include <dlfcn.h>
#include <spirv-tools/libspirv.h>

/* Functions that every version's header declares. */
#define COMMON_FUNCTIONS(X)                                                                        \
    X(spvSoftwareVersionString)                                                                    \
    X(spvParseTargetEnv)                                                                           \
    X(spvContextCreate)                                                                            \
    X(spvContextDestroy)                                                                           \
    X(spvValidateWithOptions)                                                                      \
    X(spvValidatorOptionsCreate)                                                                   \
    X(spvValidatorOptionsSetScalarBlockLayout)                                                     \
    X(spvBinaryDestroy)                                                                            \
    X(spvOptimizerOptionsCreate)                                                                   \
    X(spvOptimizerOptionsSetRunValidator)                                                          \
    X(spvOptimizerOptionsSetPreserveBindings)                                                      \
    X(spvOptimizerOptionsSetPreserveSpecConstants)

typedef struct PeerOptimizer PeerOptimizer;

static struct {
#define DECLARE(name) __typeof__(name) *(name);
    COMMON_FUNCTIONS(DECLARE)
    PeerOptimizer *(*create)(spv_target_env);
    void (*destroy)(PeerOptimizer *);
    bool (*add_passes)(PeerOptimizer *, const char **, size_t);
    spv_result_t (*run)(PeerOptimizer *, const uint32_t *, size_t, spv_binary *,
                        spv_optimizer_options);
    spv_binary output; /* of the last run */
    spv_optimizer_options options;
    spv_validator_options validation;
} peer;

static void *find_function(void *library, const char *name)
{
    void *function = dlsym(library, name);
    if (!function)
        bench_fail("this SPIRV-Tools is too old: it lacks %s", name);
    return function;
}

const char *peer_load(const char *library)
{
    void *loaded = dlopen(library, RTLD_NOW);
    if (!loaded)
        bench_fail("PEER must be the prefix of a SPIRV-Tools built as shared libraries: %s",
                   dlerror());
#define FIND(name) peer.name = find_function(loaded, #name);
    COMMON_FUNCTIONS(FIND)
    peer.create = find_function(loaded, "spvOptimizerCreate");
    peer.destroy = find_function(loaded, "spvOptimizerDestroy");
    peer.add_passes =
        find_function(loaded, "spvOptimizerRegisterPassesFromFlagsWhilePreservingTheInterface");
    peer.run = find_function(loaded, "spvOptimizerRun");

    peer.options = peer.spvOptimizerOptionsCreate();
    peer.spvOptimizerOptionsSetRunValidator(peer.options, false);
    peer.spvOptimizerOptionsSetPreserveBindings(peer.options, true);
    peer.spvOptimizerOptionsSetPreserveSpecConstants(peer.options, true);
    peer.validation = peer.spvValidatorOptionsCreate();
    peer.spvValidatorOptionsSetScalarBlockLayout(peer.validation, true);
    return peer.spvSoftwareVersionString();
}

static spv_target_env environment_of(TestBytes code)
{
    const char *name = test_spirv_environment(code.data, code.size);
    spv_target_env environment;
    if (!peer.spvParseTargetEnv(name, &environment))
        bench_fail("this SPIRV-Tools does not know %s", name);
    return environment;
}

bool peer_accepts(TestBytes code)
{
    spv_context context = peer.spvContextCreate(environment_of(code));
    spv_const_binary_t binary = {(const uint32_t *)code.data, code.size / sizeof(uint32_t)};
    spv_result_t result = peer.spvValidateWithOptions(context, peer.validation, &binary, NULL);
    peer.spvContextDestroy(context);
    return result == SPV_SUCCESS && code.size % sizeof(uint32_t) == 0;
}

bool peer_has_pass(const char *flag)
{
    PeerOptimizer *optimizer = peer.create(SPV_ENV_VULKAN_1_0);
    bool known = peer.add_passes(optimizer, &flag, 1);
    peer.destroy(optimizer);
    return known;
}

Outcome peer_optimize(TestBytes code, const char **flags, size_t flag_count)
{
    /* A run uses its passes up, so each module needs an optimizer of its own. */
    PeerOptimizer *optimizer = peer.create(environment_of(code));
    if (!peer.add_passes(optimizer, flags, flag_count))
        bench_fail("spirv-opt lacks one of the passes");

    peer.spvBinaryDestroy(peer.output);
    peer.output = NULL;
    double start = bench_now();
    spv_result_t result = peer.run(optimizer, (const uint32_t *)code.data,
                                   code.size / sizeof(uint32_t), &peer.output, peer.options);
    Outcome outcome = {.seconds = bench_now() - start, .optimized = result == SPV_SUCCESS};
    if (outcome.optimized)
        outcome.code =
            (TestBytes){(char *)peer.output->code, peer.output->wordCount * sizeof(uint32_t)};
    peer.destroy(optimizer);
    return outcome;
}
