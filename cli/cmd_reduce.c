/* spvcache reduce */
#include "cli/command.h"
#include "tools/common/text.h"
#include "tools/reduce/reduce.h"

#include <string.h>

static ReduceSettings settings;
static char *finders;

static bool read_finders(const Option *option, const char *value)
{
    if (value[strspn(value, ", ")] == '\0')
        return text_complain("--%s needs the name of a finder", option->name);
    char error[REDUCE_REASON_SIZE];
    return reduce_finders_valid(value, error) ? options_append(&finders, value)
                                              : text_complain("%s", error);
}

static bool read_positive(const char *text, uint8_t bits, uint64_t *number)
{
    return spec_value_read(text, (SpecType){SPEC_UNSIGNED, bits}, number) == SPEC_READ &&
           *number > 0;
}

static bool read_target_function(const Option *option, const char *value)
{
    uint64_t id = 0;
    if (!read_positive(value + (*value == '%'), 32, &id))
        return text_complain("--%s needs an id such as 4 or %%4, not '%s'", option->name, value);
    settings.engine.target_function = (uint32_t)id;
    return true;
}

static bool read_step_limit(const Option *option, const char *value)
{
    return read_positive(value, 64, &settings.engine.step_limit) ||
           text_complain("--%s needs a whole number of 1 or more, not '%s'", option->name, value);
}

static const Option options[] = {
    {"output", "OUT", "keep the best case so far in OUT, which may be IN", 'o',
     .text = &settings.output},
    {"jobs", "N", "run N tests at once, with the same result (default: 1)", 'j',
     .jobs = &settings.engine.jobs},
    {"finders", "A,B", "use only these finders", .read = read_finders},
    {"target-function", "ID", "change only the function with this id",
     .read = read_target_function},
    {"step-limit", "N", "stop after N candidates", .read = read_step_limit},
    {"validate", NULL, "test only the candidates that spirv-val accepts",
     .flag = &settings.validate},
    {"timeout", "TIME", "the time for one test (default: 3s and ten times the input's)",
     .timeout_ms = &settings.timeout_ms},
    OPTION_JSON(&settings.json),
    {0},
};

static void print_finders(void)
{
    options_print_list("Finders", reduce_finder_info);
}

static bool check(const Arguments *arguments)
{
    if (arguments->count > 1)
        return text_complain("give one input, and put -- before the test: '%s'",
                             arguments->words[1]);
    if (!options_check_inputs(arguments))
        return false;
    if (!*arguments->program)
        return text_complain("no test is given; it follows --");
    return settings.output || text_complain("say where the result goes, with -o OUT");
}

static ExitStatus run(const Arguments *arguments)
{
    settings.input = arguments->words[0];
    settings.test = arguments->program;
    settings.engine.finders = finders;
    return reduce_run(&settings) ? EXIT_DONE : EXIT_FAILED;
}

const Command command_reduce = {
    .name = "reduce",
    .summary = "shrink a shader for as long as a test still shows its fault",
    .usage = {"[OPTION]... IN -o OUT -- TEST [ARGUMENT]..."},
    .description =
        "Make IN as small as possible. TEST gets the path of a candidate as its last argument,\n"
        "and exits 0 while the fault still shows. OUT always holds the best case so far, so\n"
        "Ctrl-C loses nothing.\n\n"
        "Example: spvcache reduce crash.spv -o small.spv -- ./still-crashes.sh\n",
    .options = options,
    .operands = OPERANDS_TEST,
    .print_more_help = print_finders,
    .check = check,
    .main = run,
};
