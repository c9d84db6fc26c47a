/* spvcache bisect */
#include "cli/command.h"
#include "tools/bisect/bisect.h"
#include "tools/bisect_run/bisect_run.h"
#include "tools/common/text.h"
#include "tools/common/variables.h"

#include <unistd.h>

static BisectSettings settings;
static bool runs_program;
static bool ask;
static bool by_status;

static const Option options[] = {
    {"out-dir", "DIR", "write the modules into DIR (default: the current folder)",
     .text = &settings.out_dir},
    {"run", NULL, "find the shader behind a fault of PROGRAM, which --timeout then limits",
     .flag = &runs_program},
    {"ask", NULL, "with --run: read each verdict from standard input", .flag = &ask},
    {"by-status", NULL, "with --run: go by the exit status, even on a terminal",
     .flag = &by_status},
    {"timeout", "TIME", "the time for one test (default: 3s and ten times the input's)",
     .timeout_ms = &settings.timeout_ms},
    OPTION_JSON(&settings.json),
    {0},
};

static bool check_run(const Arguments *arguments)
{
    const OptimizerSettings *optimizer = &settings.optimizer;
    if (arguments->count > 0)
        return text_complain("--run takes no input; put -- before the program: '%s'",
                             arguments->words[0]);
    if (optimizer_settings_steer(optimizer) || optimizer->entry || optimizer->spec.count > 0)
        return text_complain("--run takes none of the optimizer's options");
    return !(ask && by_status) || text_complain("give --ask or --by-status, not both");
}

static bool check(const Arguments *arguments)
{
    if (runs_program)
        return check_run(arguments);
    if (ask || by_status)
        return text_complain("--ask and --by-status need --run");
    if (arguments->count > 1)
        return text_complain("give one input, and put -- before the test: '%s'",
                             arguments->words[1]);
    return options_check_inputs(arguments);
}

static ExitStatus find_shader(const Arguments *arguments)
{
    const BisectRunSettings search = {
        .program = variables_assign(arguments->program),
        .out_dir = settings.out_dir ? settings.out_dir : ".",
        .timeout_ms = settings.timeout_ms,
        .asks = ask || (!by_status && isatty(STDIN_FILENO)),
        .json = settings.json,
    };
    if (*search.program)
        return bisect_run(&search) ? EXIT_DONE : EXIT_FAILED;
    text_complain("no program is given: spvcache bisect --run -- PROGRAM [ARGUMENT]...");
    return EXIT_USAGE;
}

static ExitStatus run(const Arguments *arguments)
{
    if (runs_program)
        return find_shader(arguments);
    settings.file = arguments->words[0];
    settings.test = arguments->program;
    BisectOutcome outcome = bisect_module(&settings);
    return outcome == BISECT_FOUND    ? EXIT_DONE
           : outcome == BISECT_FAILED ? EXIT_FAILED
                                      : EXIT_USAGE;
}

const Command command_bisect = {
    .name = "bisect",
    .summary = "find the pass or the shader behind a fault",
    .usage = {"[OPTION]... IN [-- TEST [ARGUMENT]...]",
              "--run [OPTION]... -- [NAME=VALUE]... PROGRAM [ARGUMENT]..."},
    .description =
        "Find the first pass after which the fault shows, write the module before and after\n"
        "it, and print the --skip that avoids it. TEST gets a module's path as its last\n"
        "argument, and exits 0 if the fault shows. A module on which the optimizer itself\n"
        "fails needs no test.\n\n"
        "With --run, run PROGRAM with ever fewer of its shaders optimized, down to the one that\n"
        "brings the fault. On a terminal you are asked each round; otherwise its exit status\n"
        "decides.\n\n"
        "Example: spvcache bisect water.frag.spv -- ./shows-fault.sh\n",
    .options = options,
    .optimizer = &settings.optimizer,
    .operands = OPERANDS_TEST,
    .check = check,
    .main = run,
};
