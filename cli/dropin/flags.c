#include "cli/dropin/flags.h"

#include "tools/common/text.h"

Action flag_action(const char *argument)
{
    if (flag_is(argument, "--help") || flag_is(argument, "-h"))
        return ACTION_HELP;
    return flag_is(argument, "--version") ? ACTION_VERSION : ACTION_WORK;
}

bool flag_read_number(const char *argument, const char *value, uint32_t least, uint32_t *number)
{
    return flag_number(value, least, number) ||
           text_complain(FLAG_NEEDS_NUMBER, argument, least, UINT32_MAX);
}

bool flag_read_output(const char **output, const char *path)
{
    if (*output)
        return text_complain("-o is given twice");
    *output = path;
    return (path && *path != '\0') || text_complain("-o needs a file, or - for standard output");
}

bool flag_relaxes_validation(const char *argument)
{
    return flag_is(argument, "--relax-block-layout") ||
           flag_is(argument, "--scalar-block-layout") ||
           flag_is(argument, "--workgroup-scalar-block-layout") ||
           flag_is(argument, "--skip-block-layout") ||
           flag_is(argument, "--before-hlsl-legalization") ||
           flag_is(argument, "--relax-logical-pointer") ||
           flag_is(argument, "--relax-struct-store");
}
