/* A module does not say what it was made for, so the target environment is found by trying. */
#include "tools/reduce/validator.h"

#include "ir/raw.h"
#include "tools/common/executable.h"

enum { VERSION_COUNT = NEWEST_MINOR_VERSION + 1 };

typedef enum Environment { OLDEST_VULKAN, NEW_VULKAN, UNIVERSAL } Environment;

static const char *const environments[][VERSION_COUNT] = {
    [OLDEST_VULKAN] = {"vulkan1.0", "vulkan1.1", "vulkan1.1", "vulkan1.1", "vulkan1.1spv1.4",
                       "vulkan1.2", "vulkan1.3"},
    [NEW_VULKAN] = {"vulkan1.3", "vulkan1.3", "vulkan1.3", "vulkan1.3", "vulkan1.3", "vulkan1.3",
                    "vulkan1.3"},
    [UNIVERSAL] = {"spv1.0", "spv1.1", "spv1.2", "spv1.3", "spv1.4", "spv1.5", "spv1.6"},
};

static const struct {
    Environment environment;
    const char *flag; /* or NULL */
} rule_sets[] = {
    {OLDEST_VULKAN, NULL},
    {OLDEST_VULKAN, "--scalar-block-layout"},
    {NEW_VULKAN, "--scalar-block-layout"},
    {UNIVERSAL, NULL},
    {UNIVERSAL, "--skip-block-layout"},
    {UNIVERSAL, "--before-hlsl-legalization"},
};

enum { RULE_SET_COUNT = sizeof rule_sets / sizeof rule_sets[0] };

Validator validator_for(const Input *module, char *const *arguments)
{
    const char *problem = NULL;
    unsigned minor = raw_minor_version(raw_module(module->bytes, module->size));
    return (Validator){.path = executable_find("spirv-val", &problem),
                       .arguments = arguments,
                       .minor_version = minor < VERSION_COUNT ? minor : VERSION_COUNT - 1};
}

bool validator_run(const Validator *validator, Run *runs, size_t count, RunTail *tail)
{
    Environment environment = rule_sets[validator->rules].environment;
    const char *arguments[] = {"spirv-val", "--target-env",
                               environments[environment][validator->minor_version],
                               rule_sets[validator->rules].flag, NULL};
    Program program = {"cannot start the validator",
                       validator->arguments ? validator->arguments : (char *const *)arguments,
                       validator->path};
    return runner_run(&program, 0, runs, count, tail);
}

Validity validator_check(Validator *validator, const Input *module)
{
    Run run = {.code = module->bytes, .size = module->size};
    if (!validator_run(validator, &run, 1, &validator->rejection))
        return VALIDITY_ERROR;
    return run_succeeded(&run) ? VALIDITY_VALID : VALIDITY_INVALID;
}

Validity validator_choose_rules(Validator *validator, const Input *module)
{
    for (;; validator->rules++) {
        Validity validity = validator_check(validator, module);
        if (validity != VALIDITY_INVALID || validator->arguments ||
            validator->rules == RULE_SET_COUNT - 1)
            return validity;
    }
}
