/*
 * The table of options and its parser. This is not getopt_long, because that accepts
 * abbreviations, and each new option would then break somebody's script.
 */
#include "clients/cli/options.h"

#include "clients/cli/alloc.h"
#include "clients/cli/path.h"
#include "clients/cli/spec_value.h"
#include "clients/cli/text.h"
#include "reduce/reduce.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_JOBS = 256, MAX_TIMEOUT_SECONDS = 86400 };

typedef struct Option {
    const char *name;
    const char *value_name; /* NULL for a switch */
    const char *help;
    bool (*parse)(Options *options, const char *value); /* for an option with a value */
    size_t switch_offset;                               /* for a switch: its bool in Options */
    unsigned group;                                     /* 0 for every command */
    char letter;
} Option;

static bool set_once(const char **field, const char *name, const char *value)
{
    if (*field)
        return text_complain("%s is given twice", name);
    *field = value;
    return *value != '\0' || text_complain("%s needs a name, not an empty string", name);
}

static bool append_to_list(char **list, const char *value)
{
    char *before = *list;
    if (*value != '\0') {
        *list = before ? alloc_format("%s,%s", before, value) : alloc_format("%s", value);
        free(before);
    }
    return true;
}

static bool parse_output(Options *options, const char *value)
{
    return set_once(&options->output, "-o", value);
}

static bool parse_out_dir(Options *options, const char *value)
{
    return set_once(&options->out_dir, "--out-dir", value);
}

static bool parse_passes(Options *options, const char *value)
{
    return append_to_list(&options->passes, value);
}

static bool parse_skip(Options *options, const char *value)
{
    return append_to_list(&options->skip, value);
}

static bool parse_spec(Options *options, const char *value)
{
    return spec_add_setting(&options->spec, value);
}

static bool parse_entry(Options *options, const char *value)
{
    return set_once(&options->entry, "--entry", value);
}

static bool parse_app(Options *options, const char *value)
{
    return set_once(&options->app, "--app", value);
}

static bool parse_note(Options *options, const char *value)
{
    options->note = value;
    return true;
}

static bool parse_jobs(Options *options, const char *value)
{
    char *end = NULL;
    long jobs = strtol(value, &end, 10);
    if (*end != '\0' || jobs < 1)
        return text_complain("-j needs a whole number of 1 or more, not '%s'", value);
    options->jobs = jobs > MAX_JOBS ? MAX_JOBS : (unsigned)jobs;
    return true;
}

static bool parse_seed(Options *options, const char *value)
{
    return spec_value_read(value, (SpecType){SPEC_UNSIGNED, 64}, &options->seed) == SPEC_READ ||
           text_complain("--seed needs a whole number of 0 or more, not '%s'", value);
}

static bool parse_timeout(Options *options, const char *value)
{
    char *end = NULL;
    double seconds = strtod(value, &end);
    if (*end != '\0' || !(seconds >= 0.001 && seconds <= MAX_TIMEOUT_SECONDS))
        return text_complain("--timeout needs seconds from 0.001 to %d, not '%s'",
                             MAX_TIMEOUT_SECONDS, value);
    options->timeout_ms = (unsigned)(seconds * 1000);
    return true;
}

static bool parse_finders(Options *options, const char *value)
{
    if (value[strspn(value, ", ")] == '\0')
        return text_complain("--finders needs the name of a finder");
    char error[REDUCE_REASON_SIZE];
    return reduce_finders_valid(value, error) ? append_to_list(&options->finders, value)
                                              : text_complain("%s", error);
}

static bool read_positive(const char *text, uint8_t bits, uint64_t *number)
{
    return spec_value_read(text, (SpecType){SPEC_UNSIGNED, bits}, number) == SPEC_READ &&
           *number > 0;
}

static bool parse_target_function(Options *options, const char *value)
{
    uint64_t id = 0;
    if (!read_positive(value + (*value == '%'), 32, &id))
        return text_complain("--target-function needs an id such as 4 or %%4, not '%s'", value);
    options->target_function = (uint32_t)id;
    return true;
}

static bool parse_step_limit(Options *options, const char *value)
{
    return read_positive(value, 64, &options->step_limit) ||
           text_complain("--step-limit needs a whole number of 1 or more, not '%s'", value);
}

static const Option table[] = {
    {"output", "OUT", "write the one result to OUT; - is standard output", parse_output,
     .group = OPTIONS_OUTPUTS, .letter = 'o'},
    {"out-dir", "DIR", "write the results under DIR, keeping relative paths", parse_out_dir,
     .group = OPTIONS_OUTPUTS},
    {"jobs", "N", "work on N modules at once (default: one per core)", parse_jobs,
     .group = OPTIONS_INPUTS, .letter = 'j'},
    {"passes", "A,B", "run only these passes, in this order", parse_passes,
     .group = OPTIONS_OPTIMIZER},
    {"skip", "A,B", "leave out these passes", parse_skip, .group = OPTIONS_OPTIMIZER},
    {"spec", "ID=VALUE", "freeze a specialization constant at this value; repeatable", parse_spec,
     .group = OPTIONS_OPTIMIZER},
    {"freeze", NULL, "freeze the other specialization constants at their defaults",
     .switch_offset = offsetof(Options, freeze), .group = OPTIONS_OPTIMIZER},
    {"entry", "NAME", "keep only this entry point", parse_entry, .group = OPTIONS_OPTIMIZER},
    {"strip-debug", NULL, "remove names, source text and lines",
     .switch_offset = offsetof(Options, strip_debug), .group = OPTIONS_OPTIMIZER},
    {"keep-debug", NULL, "leave modules with NonSemantic debug information unchanged",
     .switch_offset = offsetof(Options, keep_debug), .group = OPTIONS_OPTIMIZER},
    {"seed", "N", "choose other inputs for the shaders (default: 0)", parse_seed,
     .group = OPTIONS_COMPARISON},
    {"timeout", "SECONDS", "the time for one run, compilation included (default: 30)",
     parse_timeout, .group = OPTIONS_COMPARISON},
    {"report", NULL, "at the end, print what the cache did to standard error",
     .switch_offset = offsetof(Options, report), .group = OPTIONS_PROGRAM},
    {"app", "NAME", "count the program under this name in the statistics", parse_app,
     .group = OPTIONS_PROGRAM},
    {"steam", NULL, "take the archives of these Steam applications, or of all",
     .switch_offset = offsetof(Options, steam), .group = OPTIONS_WARM},
    {"progress-json", NULL, "report progress and the summary in JSON, one object a line",
     .switch_offset = offsetof(Options, progress_json), .group = OPTIONS_WARM},
    {"output", "OUT", "keep the best case so far in OUT, which may be IN", parse_output,
     .group = OPTIONS_REDUCE, .letter = 'o'},
    {"jobs", "N", "run N tests at once, with the same result (default: 1)", parse_jobs,
     .group = OPTIONS_REDUCE, .letter = 'j'},
    {"finders", "A,B", "use only these finders", parse_finders, .group = OPTIONS_REDUCE},
    {"target-function", "ID", "change only the function with this id", parse_target_function,
     .group = OPTIONS_REDUCE},
    {"step-limit", "N", "stop after N candidates", parse_step_limit, .group = OPTIONS_REDUCE},
    {"validate", NULL, "test only the candidates that spirv-val accepts",
     .switch_offset = offsetof(Options, validate), .group = OPTIONS_REDUCE},
    {"out-dir", "DIR", "write the modules into DIR (default: the current folder)", parse_out_dir,
     .group = OPTIONS_BISECT},
    {"run", NULL, "find the shader behind a fault of PROGRAM, which --timeout then limits",
     .switch_offset = offsetof(Options, runs_program), .group = OPTIONS_BISECT},
    {"ask", NULL, "with --run: read each verdict from standard input",
     .switch_offset = offsetof(Options, ask), .group = OPTIONS_BISECT},
    {"by-status", NULL, "with --run: go by the exit status, even on a terminal",
     .switch_offset = offsetof(Options, by_status), .group = OPTIONS_BISECT},
    {"timeout", "SECONDS", "the time for one test (default: 3 and ten times the input's)",
     parse_timeout, .group = OPTIONS_TEST},
    {"note", "TEXT", "with add: keep this with the denial", parse_note, .group = OPTIONS_DENY},
    {"out-dir", "DIR", "with list: write each known original to DIR/HASH.spv", parse_out_dir,
     .group = OPTIONS_DENY},
    {"output", "OUT", "with get: write the original to OUT; - is standard output", parse_output,
     .group = OPTIONS_DENY, .letter = 'o'},
    {"json", NULL, "report in JSON, one object a line", .switch_offset = offsetof(Options, json),
     .group = OPTIONS_JSON},
    {"help", NULL, "show this text", .switch_offset = offsetof(Options, help), .letter = 'h'},
    {"version", NULL, "show the version", .switch_offset = offsetof(Options, version)},
};

enum { OPTION_COUNT = sizeof table / sizeof table[0] };

static bool is_offered(const Option *option, unsigned groups)
{
    return (option->group & groups) == option->group;
}

/* Matches -x, -xVALUE, --name and --name=VALUE, and points `value` at an attached value. */
static bool matches(const Option *option, const char *argument, const char **value)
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

/* Takes the option at `*cursor`, and steps the cursor onto its value if that stands apart. */
static bool parse_option(Options *options, unsigned groups, char ***cursor)
{
    const char *argument = **cursor;
    bool is_known = false; /* a name has a row for each of its meanings */
    for (const Option *option = table; option < table + OPTION_COUNT; option++) {
        const char *value = NULL;
        if (!matches(option, argument, &value))
            continue;
        is_known = true;
        if (!is_offered(option, groups))
            continue;
        if (!option->value_name) {
            *(bool *)((char *)options + option->switch_offset) = true;
            return !value || text_complain("--%s takes no value: '%s'", option->name, argument);
        }
        if (!value)
            value = *++*cursor;
        if (!value)
            return text_complain("%s needs a value: %s", argument, option->value_name);
        return option->parse(options, value);
    }
    return is_known ? text_complain("this command does not take '%s'", argument)
                    : text_complain("unknown option '%s'", argument);
}

static size_t count_standard_inputs(const Options *options)
{
    size_t count = 0;
    for (size_t i = 0; i < options->path_count; i++)
        count += path_is_standard_stream(options->paths[i]);
    return count;
}

uint32_t options_app_id(const char *argument)
{
    unsigned long long id = strtoull(argument, NULL, 10);
    return argument[strspn(argument, "0123456789")] == '\0' && id <= UINT32_MAX ? (uint32_t)id : 0;
}

static bool check_app_ids(const Options *options)
{
    for (size_t i = 0; i < options->path_count; i++)
        if (options_app_id(options->paths[i]) == 0)
            return text_complain("--steam takes the numbers of applications, not '%s'",
                                 options->paths[i]);
    return true;
}

static bool check_inputs(const Options *options)
{
    if (options->steam)
        return check_app_ids(options);
    if (options->path_count == 0)
        return text_complain("no input is given");
    return count_standard_inputs(options) <= 1 || text_complain("'-' can be read only once");
}

static bool check_outputs(const Options *options)
{
    if (options->output && options->out_dir)
        return text_complain("give -o or --out-dir, not both");
    if (options->out_dir)
        return count_standard_inputs(options) == 0 ||
               text_complain("standard input has no name to keep under --out-dir; use -o");
    if (!options->output)
        return text_complain("say where the results go, with -o OUT or --out-dir DIR");
    if (options->path_count > 1)
        return text_complain("-o takes one input; use --out-dir for several");

    const char *paths[] = {options->paths[0], options->output};
    for (size_t i = 0; i < 2; i++)
        if (path_is_folder(paths[i]))
            return text_complain("'%s' is a folder; use --out-dir in place of -o", paths[i]);
    return true;
}

/* Beyond choosing a variant. */
static bool steers_optimizer(const Options *options)
{
    return options->passes || options->skip || options->freeze || options->strip_debug ||
           options->keep_debug;
}

static bool check_comparison(const Options *options)
{
    if (options->path_count == 1)
        return true;
    if (options->path_count > 2)
        return text_complain("give IN, or IN and OTHER; a folder stands for many modules");
    if (path_is_folder(options->paths[0]) && !path_is_folder(options->paths[1]))
        return text_complain("'%s' is a folder, so OTHER must be one too", options->paths[0]);
    return !steers_optimizer(options) ||
           text_complain("with OTHER nothing is optimized: of the optimizer's options, only --spec "
                         "and --entry apply");
}

static bool check_optimizer(const Options *options)
{
    OptimizeOptions wanted = options_for_optimizer(options, &(SpecValues){0});
    char error[OPTIMIZE_REASON_SIZE];
    return optimize_options_valid(&wanted, error) || text_complain("%s", error);
}

static bool check_test(const Options *options, unsigned groups)
{
    if (options->path_count > 1)
        return text_complain("give one input, and put -- before the test: '%s'", options->paths[1]);
    return check_inputs(options) && (*options->program || (groups & OPTIONS_BISECT) ||
                                     text_complain("no test is given; it follows --"));
}

static bool check_reduction(const Options *options)
{
    return options->output || text_complain("say where the result goes, with -o OUT");
}

static bool check_hunt(const Options *options)
{
    if (!options->runs_program)
        return text_complain("--ask and --by-status need --run");
    if (options->path_count > 0)
        return text_complain("--run takes no input; put -- before the program: '%s'",
                             options->paths[0]);
    if (steers_optimizer(options) || options->entry || options->spec.count > 0)
        return text_complain("--run takes none of the optimizer's options");
    return !(options->ask && options->by_status) ||
           text_complain("give --ask or --by-status, not both");
}

static bool check(const Options *options, unsigned groups)
{
    if (options->runs_program || options->ask || options->by_status)
        return check_hunt(options);
    if (groups & OPTIONS_DENY)
        return true;
    if (groups & OPTIONS_TEST)
        return check_test(options, groups) &&
               (!(groups & OPTIONS_REDUCE) || check_reduction(options)) && check_optimizer(options);
    if (!(groups & OPTIONS_INPUTS))
        return options->path_count == 0 ||
               text_complain("this command takes no argument: '%s'", options->paths[0]);
    return check_inputs(options) && (!(groups & OPTIONS_OUTPUTS) || check_outputs(options)) &&
           (!(groups & OPTIONS_COMPARISON) || check_comparison(options)) &&
           check_optimizer(options);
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
    return options->help || options->version || check(options, groups);
}

void options_release(Options *options)
{
    free(options->paths);
    free(options->passes);
    free(options->skip);
    free(options->finders);
    free(options->spec.items);
}

OptimizeOptions options_for_optimizer(const Options *options, const SpecValues *values)
{
    return (OptimizeOptions){
        .passes = options->passes,
        .skip = options->skip,
        .flags = (options->freeze ? OPTIMIZE_FREEZE : 0) |
                 (options->strip_debug ? OPTIMIZE_STRIP_DEBUG : 0) |
                 (options->keep_debug ? OPTIMIZE_KEEP_DEBUG : 0),
        .entry = options->entry,
        .spec = values->items,
        .spec_count = values->count,
    };
}

static void print_list(const char *title, bool (*info)(size_t, const char **, const char **))
{
    enum { NAME_WIDTH = 32 };
    printf("\n%s:\n", title);
    const char *name = NULL;
    const char *summary = NULL;
    for (size_t i = 0; info(i, &name, &summary); i++) {
        bool fits = strlen(name) < NAME_WIDTH;
        if (!fits)
            printf("  %s\n", name);
        printf("  %-*s%s\n", NAME_WIDTH, fits ? name : "", summary);
    }
}

void options_print_help(unsigned groups)
{
    puts("Options:");
    for (const Option *option = table; option < table + OPTION_COUNT; option++) {
        if (!is_offered(option, groups))
            continue;
        int width = option->letter ? printf("  -%c, ", option->letter) : printf("      ");
        width += printf("--%s %s", option->name, option->value_name ? option->value_name : "");
        printf("%*s%s\n", (groups & OPTIONS_REDUCE ? 28 : 25) - width, "", option->help);
    }
    if (groups & OPTIONS_OPTIMIZER)
        print_list("Passes", optimizer_pass_info);
    if (groups & OPTIONS_REDUCE)
        print_list("Finders", reduce_finder_info);
}
