/* spvcache-reduce: `spvcache reduce` behind the command line of spirv-reduce. */
#include "cli/dropin/flags.h"
#include "tools/common/alloc.h"
#include "tools/common/executable.h"
#include "tools/common/streams.h"
#include "tools/common/text.h"
#include "tools/reduce/reduce.h"

#include <limits.h>
#include <stdlib.h>

static const char help[] =
    "Usage: spvcache-reduce [OPTION]... IN -o OUT [--] TEST [ARGUMENT]...\n\n"
    "Shrink a shader for as long as a test still shows its fault, with the command line of\n"
    "spirv-reduce. TEST and its arguments are joined by spaces and run by the shell, with the\n"
    "path of a candidate after them. The test exits 0 while the fault shows.\n\n"
    "Example: spvcache-reduce crash.spv -o small.spv -- ./still-crashes.sh\n\n"
    "Options:\n"
    "  -o OUT                               keep the best case so far in OUT\n"
    "      --step-limit=N                   stop after N candidates\n"
    "      --target-function=ID             change only the function with this id; 0 for all\n"
    "      --temp-file-prefix=PREFIX        keep each tested module, from PREFIX0000.spv on\n"
    "      --fail-on-validation-error       stop at a candidate that spirv-val rejects\n"
    "      --before-hlsl-legalization       passed to spirv-val\n"
    "      --relax-block-layout             passed to spirv-val\n"
    "      --relax-logical-pointer          passed to spirv-val\n"
    "      --relax-struct-store             passed to spirv-val\n"
    "      --scalar-block-layout            passed to spirv-val\n"
    "      --skip-block-layout              passed to spirv-val\n"
    "      --workgroup-scalar-block-layout  passed to spirv-val\n"
    "  -h, --help                           show this text\n"
    "      --version                        show the version\n";

typedef struct CommandLine {
    Action action;
    char *test; /* for the shell */
    ReduceSettings settings;
    char **validator; /* its arguments, with room for all of ours */
    size_t validator_count;
} CommandLine;

static void append_to_test(CommandLine *line, const char *word)
{
    char *before = line->test;
    line->test = before ? alloc_format("%s %s", before, word) : alloc_format("%s", word);
    free(before);
}

static bool read_flag(CommandLine *line, char *argument)
{
    const char *limit = flag_value(argument, "--step-limit");
    const char *function = flag_value(argument, "--target-function");
    const char *prefix = flag_value(argument, "--temp-file-prefix");
    if (limit) {
        uint32_t steps = 0;
        bool good = flag_read_number(argument, limit, 1, &steps);
        line->settings.engine.step_limit = steps;
        return good;
    }
    if (function)
        return flag_read_number(argument, function, 0, &line->settings.engine.target_function);
    if (prefix) {
        line->settings.copy_prefix = prefix;
        return prefix[-1] == '=' || text_complain("%s: needs =PREFIX", argument);
    }
    if (flag_is(argument, "--fail-on-validation-error"))
        return line->settings.validate = line->settings.stops_at_invalid = true;
    if (flag_relaxes_validation(argument)) {
        line->validator[line->validator_count++] = argument;
        return true;
    }
    line->action = flag_action(argument);
    return line->action != ACTION_WORK || text_complain("unknown flag '%s'", argument);
}

/* Flags may stand anywhere before --. Of the other words, the first is the input. */
static bool read_arguments(CommandLine *line, char **arguments)
{
    bool takes_flags = true;
    for (char **cursor = arguments; *cursor && line->action == ACTION_WORK; cursor++) {
        char *argument = *cursor;
        bool is_flag = takes_flags && argument[0] == '-' && argument[1] != '\0';
        if (!is_flag && !line->settings.input)
            line->settings.input = argument;
        else if (!is_flag)
            append_to_test(line, argument);
        else if (flag_is(argument, "--"))
            takes_flags = false;
        else if (flag_is(argument, "-o") ? !flag_read_output(&line->settings.output, *++cursor)
                                         : !read_flag(line, argument))
            return false;
    }
    return true;
}

static bool has_validator(void)
{
    const char *problem = NULL;
    char *path = executable_find("spirv-val", &problem);
    bool found = path != NULL;
    free(path);
    return found;
}

static bool reduce_as_told(CommandLine *line)
{
    if (!line->settings.input || !line->settings.output || !line->test || *line->test == '\0')
        return text_complain("an input, -o OUT and a test are needed; see --help");
    if (line->settings.validate && !has_validator())
        return text_complain("--fail-on-validation-error needs spirv-val, which is not on PATH");
    append_to_test(line, "\"$1\"");
    char *program[] = {"/bin/sh", "-c", line->test, "sh", NULL};
    ReduceSettings settings = line->settings;
    settings.test = program;
    settings.timeout_ms = UINT_MAX; /* spirv-reduce leaves time limits to the test */
    settings.validator_arguments = line->validator;
    return reduce_run(&settings);
}

int main(int argc, char **argv)
{
    streams_prepare();
    CommandLine line = {.validator = alloc_array((size_t)argc + 4, sizeof *line.validator)};
    line.validator[line.validator_count++] = "spirv-val";
    line.validator[line.validator_count++] = "--target-env";
    line.validator[line.validator_count++] = "spv1.6";
    bool done = read_arguments(&line, argc > 0 ? argv + 1 : argv);
    if (line.action == ACTION_HELP)
        fputs(help, stdout);
    else if (line.action == ACTION_VERSION)
        puts("spvcache-reduce " SPVCACHE_VERSION);
    else
        done = done && reduce_as_told(&line);
    free(line.validator);
    free(line.test);
    return streams_finish() && done ? EXIT_SUCCESS : EXIT_FAILURE;
}
