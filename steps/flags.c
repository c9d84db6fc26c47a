/* Each flag is honoured, or is an error that names it. */
#include "steps/flags.h"

#include "base/flag.h"
#include "ir/spirv.h"
#include "steps/kinds.h"
#include "steps/refusals.h"
#include "steps/switches.h"

static const struct {
    char name[16];
    TargetApi api;
    uint32_t vulkan_minor;
    uint32_t spirv_minor; /* of the newest that it takes */
} environments[] = {
    {"vulkan1.0", TARGET_VULKAN, 0, 0},       {"vulkan1.1", TARGET_VULKAN, 1, 3},
    {"vulkan1.1spv1.4", TARGET_VULKAN, 1, 4}, {"vulkan1.2", TARGET_VULKAN, 2, 5},
    {"vulkan1.3", TARGET_VULKAN, 3, 6},       {"vulkan1.4", TARGET_VULKAN, 4, 6},
    {"opengl4.0", TARGET_OPENGL, 0, 0},       {"opengl4.1", TARGET_OPENGL, 0, 0},
    {"opengl4.2", TARGET_OPENGL, 0, 0},       {"opengl4.3", TARGET_OPENGL, 0, 0},
    {"opengl4.5", TARGET_OPENGL, 0, 0},       {"spv1.0", TARGET_UNIVERSAL, 0, 0},
    {"spv1.1", TARGET_UNIVERSAL, 0, 1},       {"spv1.2", TARGET_UNIVERSAL, 0, 2},
    {"spv1.3", TARGET_UNIVERSAL, 0, 3},       {"spv1.4", TARGET_UNIVERSAL, 0, 4},
    {"spv1.5", TARGET_UNIVERSAL, 0, 5},       {"spv1.6", TARGET_UNIVERSAL, 0, 6},
};

static const StepKind *find_kind(const char *argument)
{
    /* spirv-opt takes these two with a second dash as well. */
    argument += flag_is(argument, "--O") || flag_is(argument, "--Os");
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
    steps->legalizes |= flag_is(argument, "--legalize-hlsl");
    return steps_add(steps, (Step){&any_pass, pass}, error);
}

bool steps_read_environment(Steps *steps, const char *name, Message *error)
{
    for (size_t i = 0; i < sizeof environments / sizeof *environments; i++) {
        if (!flag_is(name, environments[i].name))
            continue;
        steps->validation.api = environments[i].api;
        steps->validation.vulkan_minor = environments[i].vulkan_minor;
        steps->validation.newest_spirv = SPIRV_VERSION(environments[i].spirv_minor);
        return true;
    }
    if (strncmp(name, "opencl", strlen("opencl")) == 0)
        return message_set(error, "--target-env=%s is not supported: spvcache is for shaders",
                           name);
    return message_set(error,
                       "--target-env%s%s: needs =ENV, one of vulkan1.0 to vulkan1.4, "
                       "vulkan1.1spv1.4, opengl4.0 to opengl4.3, opengl4.5, and spv1.0 to spv1.6",
                       *name ? "=" : "", name);
}

static bool read_setting_or_pass(Steps *steps, const char *argument, Message *error)
{
    const char *environment = flag_value(argument, "--target-env");
    const char *bound = flag_value(argument, "--max-id-bound");
    if (environment)
        return steps_read_environment(steps, environment, error);
    /* No output goes past the least that spirv-opt accepts here. */
    if (bound)
        return flag_number(bound, MAX_ID_BOUND, &(uint32_t){0}) ||
               message_set(error, FLAG_NEEDS_NUMBER, argument, MAX_ID_BOUND, UINT32_MAX);
    if (names_pass(argument))
        return read_pass(steps, argument, error);
    return steps_read_switch(steps, argument) || refuse_flag(argument, error);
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
