#include "cli/dropin/opt/command_line.h"

#include "cli/dropin/opt/config_file.h"
#include "steps/flags.h"
#include "tools/common/text.h"

/* Takes the flag at `*cursor`, and steps the cursor onto its value if that stands apart. */
static bool read_flag(CommandLine *line, char ***cursor)
{
    const char *const arguments[] = {(*cursor)[0], (*cursor)[1]};
    if (flag_is(arguments[0], "-o"))
        return flag_read_output(&line->output, *++*cursor);
    line->action = flag_action(arguments[0]);
    if (line->action != ACTION_WORK)
        return true;
    Message error;
    size_t taken = steps_read_flag(&line->steps, arguments, arguments[1] ? 2 : 1, &error);
    *cursor += taken == 2;
    return taken > 0 || text_complain("%s", error.text);
}

bool command_line_read(CommandLine *line, char **arguments)
{
    *line = (CommandLine){0};
    if (!config_files_expand(arguments, &line->words))
        return false;
    for (char **cursor = line->words; *cursor && line->action == ACTION_WORK; cursor++) {
        bool is_flag = (*cursor)[0] == '-' && (*cursor)[1] != '\0';
        if (!is_flag && line->input)
            return text_complain("more than one input: '%s' and '%s'", line->input, *cursor);
        if (!is_flag)
            line->input = *cursor;
        else if (!read_flag(line, &cursor))
            return false;
    }
    return line->action != ACTION_WORK || line->output ||
           text_complain("-o is needed: a file, or - for standard output");
}

void command_line_release(CommandLine *line)
{
    steps_release(&line->steps);
    for (char **word = line->words; *word; word++)
        free(*word);
    free(line->words);
}
