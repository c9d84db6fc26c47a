#include "cli/dropin/flags.h"

#include "tools/common/text.h"

#include <stdlib.h>
#include <string.h>

bool flag_is(const char *argument, const char *name)
{
    return strcmp(argument, name) == 0;
}

Action flag_action(const char *argument)
{
    if (flag_is(argument, "--help") || flag_is(argument, "-h"))
        return ACTION_HELP;
    return flag_is(argument, "--version") ? ACTION_VERSION : ACTION_WORK;
}

const char *flag_value(const char *argument, const char *name)
{
    size_t length = strlen(name);
    if (strcspn(argument, "=") != length || strncmp(argument, name, length) != 0)
        return NULL;
    return argument + length + (argument[length] == '=');
}

bool flag_read_number(const char *argument, const char *value, uint32_t least, uint32_t *number)
{
    unsigned long long read = strtoull(value, NULL, 10);
    bool is_decimal = *value != '\0' && value[strspn(value, "0123456789")] == '\0';
    if (!is_decimal || read < least || read > UINT32_MAX)
        return text_complain("%s: needs =N, a number from %u to %u", argument, least, UINT32_MAX);
    *number = (uint32_t)read;
    return true;
}

bool flag_read_output(const char **output, const char *path)
{
    if (*output)
        return text_complain("-o is given twice");
    *output = path;
    return (path && *path != '\0') || text_complain("-o needs a file, or - for standard output");
}

bool flag_relaxes_layout(const char *argument)
{
    return flag_is(argument, "--relax-block-layout") ||
           flag_is(argument, "--scalar-block-layout") ||
           flag_is(argument, "--workgroup-scalar-block-layout") ||
           flag_is(argument, "--skip-block-layout");
}

bool flag_relaxes_code(const char *argument)
{
    return flag_is(argument, "--before-hlsl-legalization") ||
           flag_is(argument, "--relax-logical-pointer") ||
           flag_is(argument, "--relax-struct-store");
}
