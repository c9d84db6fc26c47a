/*
 * Splits a command line into options and arguments. This is not getopt_long, because that accepts
 * abbreviations, and each new option would then break somebody's script.
 */
#include "cli/options/options.h"

#include "base/alloc.h"
#include "base/text.h"
#include "cli/options/checks.h"
#include "cli/options/table.h"
#include "settings/spelling.h"

#include <stdlib.h>
#include <string.h>

/* Matches -x, -xVALUE, --name and --name=VALUE, and points `value` at an attached value. */
static bool matches(const OldOption *option, const char *argument, const char **value)
{
    if (argument[1] != '-') {
        *value = argument[2] != '\0' ? argument + 2 : NULL;
        return argument[1] == option->letter;
    }
    const char *name = argument + 2;
    size_t length = strcspn(name, "=");
    *value = name[length] == '=' ? name + length + 1 : NULL;
    return strlen(option->name) == length && memcmp(option->name, name, length) == 0;
}

static bool refuse_unknown(const char *argument, unsigned groups)
{
    char *name = alloc_text(argument, strcspn(argument, "="));
    Spelling spelling = {.word = name};
    for (const OldOption *option = option_table; option->name; option++)
        if (option_is_offered(option, groups))
            spelling_consider(&spelling, option->name);
    free(name);
    return spelling.nearest ? text_complain("unknown option '%s'; did you mean '--%s'?", argument,
                                            spelling.nearest)
                            : text_complain("unknown option '%s'", argument);
}

/* Takes the option at `*cursor`, and steps the cursor onto its value if that stands apart. */
static bool parse_option(Options *options, unsigned groups, char ***cursor)
{
    const char *argument = **cursor;
    bool is_known = false; /* a name has a row for each of its meanings */
    for (const OldOption *option = option_table; option->name; option++) {
        const char *value = NULL;
        if (!matches(option, argument, &value))
            continue;
        is_known = true;
        if (!option_is_offered(option, groups))
            continue;
        if (!option->value_name) {
            *(bool *)((char *)options + option->switch_offset) = true;
            return !value || text_complain("--%s takes no value: '%s'", option->name, argument);
        }
        const char *next = (*cursor)[1];
        if (!value && (!next || next[0] == '-'))
            value = option->usual_value;
        if (!value)
            value = *++*cursor;
        if (!value)
            return text_complain("%s needs a value: %s", argument, option->value_name);
        return option->read(options, value);
    }
    return is_known ? text_complain("this command does not take '%s'", argument)
                    : refuse_unknown(argument, groups);
}

bool options_parse(Options *options, unsigned groups, char **arguments)
{
    size_t count = 0;
    while (arguments[count])
        count++;
    *options = (Options){.paths = alloc_array(count, sizeof *options->paths),
                         .program = arguments + count};

    bool only_paths = false;
    for (char **cursor = arguments; *cursor; cursor++) {
        const char *argument = *cursor;
        bool is_path = only_paths || argument[0] != '-' || argument[1] == '\0';
        if (is_path && (groups & OPTIONS_PROGRAM)) {
            options->program = cursor;
            break;
        }
        if ((groups & OPTIONS_TEST) && strcmp(argument, "--") == 0) {
            options->program = cursor + 1;
            break;
        }
        if (is_path)
            options->paths[options->path_count++] = argument;
        else if (strcmp(argument, "--") == 0)
            only_paths = true;
        else if (!parse_option(options, groups, &cursor))
            return false;
    }
    return options->help || options->version || option_checks_pass(options, groups);
}

void options_release(Options *options)
{
    free(options->paths);
    free(options->optimizer.passes);
    free(options->optimizer.skip);
    free(options->finders);
    spec_release_settings(&options->optimizer.spec);
}
