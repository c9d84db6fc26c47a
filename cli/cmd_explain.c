/* spvcache explain */
#include "cli/command.h"
#include "tools/common/text.h"
#include "tools/explain/explain.h"

static ExplainSettings settings;

static const Option options[] = {
    {"dot", NULL, "draw the control flow before and after, for Graphviz", .flag = &settings.dot},
    OPTION_JSON(&settings.json),
    {0},
};

static bool check(const Arguments *arguments)
{
    if (arguments->count > 1)
        return text_complain("give one input: '%s'", arguments->words[1]);
    if (settings.dot && settings.json)
        return text_complain("give --dot or --json, not both");
    return options_check_inputs(arguments);
}

static ExitStatus run(const Arguments *arguments)
{
    settings.input = arguments->words[0];
    return explain_run(&settings) ? EXIT_DONE : EXIT_FAILED;
}

const Command command_explain = {
    .name = "explain",
    .summary = "show what the optimizer does to one shader, and whether it is cached",
    .usage = {"[OPTION]... IN"},
    .description =
        "Optimize one SPIR-V file in this process, and show what each pass removed and how long\n"
        "it took, the instructions before and after, the specialization constants, whether the\n"
        "daemon has it, and why if it is left unchanged. Nothing is written or cached.\n\n"
        "Example: spvcache explain shader.spv --spec 0=true\n",
    .options = options,
    .optimizer = &settings.optimizer,
    .operands = OPERANDS_WORDS,
    .check = check,
    .main = run,
};
