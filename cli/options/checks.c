/* Only the first fault is named. */
#include "cli/options/checks.h"

#include "base/path.h"
#include "base/text.h"
#include "tools/steam/steam.h"

static size_t count_standard_inputs(const Options *options)
{
    size_t count = 0;
    for (size_t i = 0; i < options->path_count; i++)
        count += path_is_standard_stream(options->paths[i]);
    return count;
}

static bool check_app_ids(const Options *options)
{
    for (size_t i = 0; i < options->path_count; i++)
        if (steam_parse_app_id(options->paths[i]) == 0)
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
    return options->optimizer.passes || options->optimizer.skip || options->optimizer.freeze ||
           options->optimizer.strip_debug || options->optimizer.keep_debug ||
           options->optimizer.for_driver;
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
    OptimizeOptions wanted = optimizer_settings_apply(&options->optimizer, &(SpecValues){0});
    char error[OPTIMIZE_REASON_SIZE];
    return optimize_options_valid(&wanted, error) || text_complain("%s", error);
}

static bool check_explanation(const Options *options)
{
    if (options->path_count > 1)
        return text_complain("give one input: '%s'", options->paths[1]);
    if (options->dot && options->json)
        return text_complain("give --dot or --json, not both");
    return check_inputs(options) && check_optimizer(options);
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

static bool check_transfer(const Options *options)
{
    if (options->path_count > 1)
        return text_complain("give one file: '%s' is a second", options->paths[1]);
    return (options->path_count == 1 && options->paths[0][0] != '\0') ||
           text_complain("no file is given; - is the standard stream");
}

static bool check_statistics(const Options *options)
{
    if (options->verbose + options->json + options->prometheus + options->zero > 1)
        return text_complain("give only one of --verbose, --json, --prometheus and --zero");
    return !options->watch_ms || !(options->prometheus || options->zero) ||
           text_complain("--watch goes with neither --prometheus nor --zero");
}

static bool check_hunt(const Options *options)
{
    if (!options->runs_program)
        return text_complain("--ask and --by-status need --run");
    if (options->path_count > 0)
        return text_complain("--run takes no input; put -- before the program: '%s'",
                             options->paths[0]);
    if (steers_optimizer(options) || options->optimizer.entry || options->optimizer.spec.count > 0)
        return text_complain("--run takes none of the optimizer's options");
    return !(options->ask && options->by_status) ||
           text_complain("give --ask or --by-status, not both");
}

static bool check_setting_key(const Options *options)
{
    if (options->path_count > 1)
        return text_complain("give one key at most; values are set in the file: '%s'",
                             options->paths[1]);
    if (options->path_count == 0 || setting_find(options->paths[0]) != SETTING_COUNT)
        return true;
    const char *nearest = setting_nearest(options->paths[0]);
    return nearest
               ? text_complain("unknown key '%s'; did you mean '%s'?", options->paths[0], nearest)
               : text_complain("unknown key '%s'", options->paths[0]);
}

bool option_checks_pass(const Options *options, unsigned groups)
{
    if (options->runs_program || options->ask || options->by_status)
        return check_hunt(options);
    if (groups & OPTIONS_DENY)
        return true;
    if (groups & OPTIONS_EXPLAIN)
        return check_explanation(options);
    if (groups & OPTIONS_SETTINGS)
        return check_setting_key(options);
    if (groups & OPTIONS_GAME)
        return options->path_count <= 1 ||
               text_complain("give one game, in quotes if its name has spaces: '%s'",
                             options->paths[1]);
    if (groups & OPTIONS_TRANSFER)
        return check_transfer(options);
    if ((groups & OPTIONS_STATS) && !check_statistics(options))
        return false;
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
