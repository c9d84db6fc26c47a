/* Each flag is honoured, or is an error that names it. */
#include "cli/dropin/opt/command_line.h"

#include "cli/dropin/opt/config_file.h"
#include "tools/common/alloc.h"
#include "tools/common/text.h"

#include <stdlib.h>
#include <string.h>

enum { LARGEST_ID_BOUND = 4194303 };

static const Environment environments[] = {
    {"vulkan1.0", 0},       {"vulkan1.1", 3},
    {"vulkan1.1spv1.4", 4}, {"vulkan1.2", 5},
    {"vulkan1.3", 6},       {"vulkan1.4", 6},
    {"spv1.0", 0},          {"spv1.1", 1},
    {"spv1.2", 2},          {"spv1.3", 3},
    {"spv1.4", 4},          {"spv1.5", 5},
    {"spv1.6", 6},          {0},
};

/* The steps whose flag is not simply the name of one of our passes. */
static const struct {
    const char *flag;
    StepKind kind;
    const char *pass;
} step_flags[] = {
    {"-O", STEP_DEFAULT_PIPELINE, NULL},
    {"-Os", STEP_DEFAULT_PIPELINE, NULL},
    {"--flatten-decorations", STEP_FLATTEN_DECORATIONS, NULL},
    {"--strip-debug", STEP_STRIP_DEBUG, NULL},
    {"--strip-nonsemantic", STEP_STRIP_NON_SEMANTIC, NULL},
    {"--strip-reflect", STEP_STRIP_NON_SEMANTIC, NULL},
    {"--freeze-spec-const", STEP_FREEZE, NULL},
    {"--eliminate-local-multi-store", STEP_PASSES, "ssa-rewrite"},
    {"--eliminate-local-single-store", STEP_PASSES, "ssa-rewrite"},
    {"--scalar-replacement", STEP_PASSES, "scalar-replacement=100"},
};

/* The flags of spirv-opt for which there is more to say than that we lack them. */
static const struct {
    const char *reason;
    const char *const *flags;
} refusals[] = {
    {"the inliner merges returns by itself, so leave it out",
     (const char *const[]){"--merge-return", NULL}},
    {"--scalar-replacement and --ssa-rewrite do its work",
     (const char *const[]){"--convert-local-access-chains", NULL}},
    {"'spvcache explain' shows what each pass did, and its time",
     (const char *const[]){"--print-all", "--time-report", NULL}},
    {"it would change what the shader computes or exposes",
     (const char *const[]){
         "--convert-relaxed-to-half", "--convert-to-sampled-image",
         "--descriptor-array-scalar-replacement", "--descriptor-composite-scalar-replacement",
         "--descriptor-scalar-replacement", "--eliminate-dead-input-components",
         "--eliminate-dead-members", "--eliminate-dead-variables", "--graphics-robust-access",
         "--legalize-multidim-array", "--modify-maximal-reconvergence", "--relax-float-ops",
         "--remove-unused-interface-variables", "--replace-invalid-opcode",
         "--resolve-binding-conflicts", "--split-combined-image-sampler", "--struct-packing",
         "--switch-descriptorset", NULL}},
};

static bool refuse_flag(const char *argument)
{
    if (flag_relaxes_code(argument))
        return text_complain("%s is not supported: the passes rely on the rules that it lifts",
                             argument);
    for (size_t i = 0; i < sizeof refusals / sizeof *refusals; i++)
        for (const char *const *flag = refusals[i].flags; *flag; flag++)
            if (flag_value(argument, *flag))
                return text_complain("%s is not supported: %s", argument, refusals[i].reason);
    return text_complain("%s is not supported: spvcache has no such flag or pass; see --help",
                         argument);
}

static Step *add_step(CommandLine *line, StepKind kind)
{
    line->steps = alloc_room(line->steps, line->step_count, sizeof *line->steps);
    Step *step = &line->steps[line->step_count++];
    *step = (Step){.kind = kind};
    return step;
}

/* Passes that follow each other share one job, for as long as the optimizer takes their list. */
static bool add_pass(CommandLine *line, const char *argument, const char *pass)
{
    char error[OPTIMIZE_REASON_SIZE];
    if (strpbrk(pass, ", "))
        return text_complain("%s: the value must be one number", argument);
    if (!optimize_options_valid(&(OptimizeOptions){.passes = pass}, error))
        return text_complain("%s: %s", argument, error);
    Step *last = line->step_count > 0 ? &line->steps[line->step_count - 1] : NULL;
    char *list = last && last->passes ? alloc_format("%s,%s", last->passes, pass) : NULL;
    if (list && optimize_options_valid(&(OptimizeOptions){.passes = list}, error)) {
        free(last->passes);
        last->passes = list;
        return true;
    }
    free(list);
    add_step(line, STEP_PASSES)->passes = alloc_format("%s", pass);
    return true;
}

static bool names_pass(const char *argument)
{
    const char *name = NULL;
    const char *summary = NULL;
    for (size_t i = 0; argument[1] == '-' && optimizer_pass_info(i, &name, &summary); i++)
        if (flag_value(argument + 2, name))
            return true;
    return false;
}

static bool read_step(CommandLine *line, const char *argument)
{
    for (size_t i = 0; i < sizeof step_flags / sizeof *step_flags; i++) {
        if (!flag_is(argument, step_flags[i].flag))
            continue;
        if (step_flags[i].pass)
            return add_pass(line, argument, step_flags[i].pass);
        add_step(line, step_flags[i].kind);
        return true;
    }
    return names_pass(argument) ? add_pass(line, argument, argument + 2) : refuse_flag(argument);
}

static bool read_environment(CommandLine *line, const char *argument, const char *name)
{
    for (line->environment = environments; line->environment->name; line->environment++)
        if (strcmp(line->environment->name, name) == 0)
            return true;
    return text_complain("%s: needs =ENV, one of vulkan1.0 to vulkan1.4, vulkan1.1spv1.4, and "
                         "spv1.0 to spv1.6",
                         argument);
}

/* The optimizer keeps the whole interface, and neither checks nor changes a layout. */
static bool always_holds(const char *argument)
{
    return flag_is(argument, "--preserve-bindings") || flag_is(argument, "--preserve-interface") ||
           flag_is(argument, "--preserve-spec-constants") || flag_relaxes_layout(argument);
}

/* Takes the flag at `*cursor`, and steps the cursor onto its value if that stands apart. */
static bool read_flag(CommandLine *line, char ***cursor)
{
    const char *argument = **cursor;
    const char *defaults = flag_value(argument, DEFAULTS_FLAG);
    const char *environment = flag_value(argument, "--target-env");
    const char *bound = flag_value(argument, "--max-id-bound");
    if (flag_is(argument, "-o"))
        return flag_read_output(&line->output, *++*cursor);
    if (defaults)
        return defaults_read(&add_step(line, STEP_SET_DEFAULTS)->defaults,
                             flag_is(argument, DEFAULTS_FLAG) ? *++*cursor : defaults);
    if (environment)
        return read_environment(line, argument, environment);
    /* No output goes past the least that spirv-opt accepts here. */
    if (bound)
        return flag_read_number(argument, bound, LARGEST_ID_BOUND, &(uint32_t){0});
    if (flag_is(argument, "--skip-validation"))
        return line->skips_validation = true;
    if (flag_is(argument, "--validate-after-all"))
        return line->validates_after_all = true;
    line->action = flag_action(argument);
    return line->action != ACTION_WORK || always_holds(argument) || read_step(line, argument);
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
    for (size_t i = 0; i < line->step_count; i++) {
        free(line->steps[i].passes);
        defaults_release(&line->steps[i].defaults);
    }
    free(line->steps);
    for (char **word = line->words; *word; word++)
        free(*word);
    free(line->words);
}
