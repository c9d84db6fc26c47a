/* Each flag is honoured, or is an error that names it. */
#include "steps/flags.h"

#include "base/flag.h"
#include "ir/spirv.h"
#include "steps/kinds.h"
#include "steps/refusals.h"

static const Environment environments[] = {
    {"vulkan1.0", 0},       {"vulkan1.1", 3},
    {"vulkan1.1spv1.4", 4}, {"vulkan1.2", 5},
    {"vulkan1.3", 6},       {"vulkan1.4", 6},
    {"spv1.0", 0},          {"spv1.1", 1},
    {"spv1.2", 2},          {"spv1.3", 3},
    {"spv1.4", 4},          {"spv1.5", 5},
    {"spv1.6", 6},          {0},
};

static const StepKind *find_kind(const char *argument)
{
    for (const StepKind *kind = step_kinds; kind->flag; kind++)
        if (kind->check_value ? flag_value(argument, kind->flag) != NULL
                              : flag_is(argument, kind->flag))
            return kind;
    return NULL;
}

static bool names_pass(const char *argument)
{
    const char *name = NULL;
    const char *summary = NULL;
    for (size_t i = 0; !strncmp(argument, "--", 2) && optimizer_pass_info(i, &name, &summary); i++)
        if (flag_value(argument + 2, name))
            return true;
    return false;
}

static bool read_pass(Steps *steps, const char *argument, Message *error)
{
    static const StepKind any_pass = {0};
    const char *pass = argument + 2;
    char fault[OPTIMIZE_REASON_SIZE];
    if (strpbrk(pass, ", ") || strlen(pass) > LONGEST_PASS)
        return message_set(error, "%s: the value must be one number", argument);
    if (!optimize_options_valid(&(OptimizeOptions){.passes = pass}, fault))
        return message_set(error, "%s: %s", argument, fault);
    return steps_add(steps, (Step){&any_pass, pass}, error);
}

static bool read_environment(Steps *steps, const char *argument, const char *name, Message *error)
{
    for (steps->environment = environments; steps->environment->name; steps->environment++)
        if (strcmp(steps->environment->name, name) == 0)
            return true;
    return message_set(error,
                       "%s: needs =ENV, one of vulkan1.0 to vulkan1.4, vulkan1.1spv1.4, and "
                       "spv1.0 to spv1.6",
                       argument);
}

/* The optimizer keeps the whole interface, and neither checks nor changes a layout. */
static bool always_holds(const char *argument)
{
    return flag_is(argument, "--preserve-bindings") || flag_is(argument, "--preserve-interface") ||
           flag_is(argument, "--preserve-spec-constants") || flag_relaxes_layout(argument);
}

static bool read_setting_or_pass(Steps *steps, const char *argument, Message *error)
{
    const char *environment = flag_value(argument, "--target-env");
    const char *bound = flag_value(argument, "--max-id-bound");
    if (environment)
        return read_environment(steps, argument, environment, error);
    /* No output goes past the least that spirv-opt accepts here. */
    if (bound)
        return flag_number(bound, MAX_ID_BOUND, &(uint32_t){0}) ||
               message_set(error, FLAG_NEEDS_NUMBER, argument, MAX_ID_BOUND, UINT32_MAX);
    if (flag_is(argument, "--skip-validation"))
        return steps->skips_validation = true;
    if (flag_is(argument, "--validate-after-all"))
        return steps->validates_after_all = true;
    if (names_pass(argument))
        return read_pass(steps, argument, error);
    return always_holds(argument) || refuse_flag(argument, error);
}

size_t steps_read_flag(Steps *steps, const char *const *arguments, size_t count, Message *error)
{
    const StepKind *kind = find_kind(arguments[0]);
    if (!kind)
        return read_setting_or_pass(steps, arguments[0], error);
    if (!kind->check_value)
        return steps_add(steps, (Step){kind, kind->pass}, error);
    bool stands_apart = count > 1 && flag_is(arguments[0], kind->flag);
    const char *value = stands_apart ? arguments[1] : flag_value(arguments[0], kind->flag);
    bool good = kind->check_value(value, error) && steps_add(steps, (Step){kind, value}, error);
    return good ? 1 + stands_apart : 0;
}
