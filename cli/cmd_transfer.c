/* spvcache export and spvcache import, which each take one file. */
#include "cli/command.h"
#include "tools/common/text.h"
#include "tools/transfer/export.h"
#include "tools/transfer/import.h"

static ExportSettings export_settings;
static const Option export_options[] = {
    OPTIONS_RECORDINGS(&export_settings.scope.only_recordings, &export_settings.scope.game),
    {"all", NULL, "both the cache and the recordings", .flag = &export_settings.all},
    OPTION_JSON(&export_settings.json),
    {0},
};

static ImportSettings import_settings;
static const Option import_options[] = {
    OPTIONS_RECORDINGS(&import_settings.scope.only_recordings, &import_settings.scope.game),
    OPTION_JOBS(&import_settings.jobs),
    OPTION_JSON(&import_settings.json),
    {"denials", NULL, "also deny the shaders that the file denies",
     .flag = &import_settings.denials},
    {0},
};

static bool check(const Arguments *arguments)
{
    if (arguments->count > 1)
        return text_complain("give one file: '%s' is a second", arguments->words[1]);
    return (arguments->count == 1 && arguments->words[0][0] != '\0') ||
           text_complain("no file is given; - is the standard stream");
}

static bool check_export(const Arguments *arguments)
{
    if (export_settings.all && !scope_has_cache(&export_settings.scope))
        return text_complain("--all does not go with --recordings or --game");
    return check(arguments);
}

static ExitStatus run_export(const Arguments *arguments)
{
    export_settings.path = arguments->words[0];
    return export_run(&export_settings) ? EXIT_DONE : EXIT_FAILED;
}

static ExitStatus run_import(const Arguments *arguments)
{
    import_settings.path = arguments->words[0];
    return import_run(&import_settings) ? EXIT_DONE : EXIT_FAILED;
}

const Command command_export = {
    .name = "export",
    .summary = "write shaders or recordings to one file, for another machine",
    .usage = {"[OPTION]... FILE"},
    .description =
        "Write your cached shaders, the variants that were asked of them and your denials\n"
        "to FILE, for 'spvcache import'; - is standard output. Your games' recordings tell\n"
        "what you play, so they are written only with --recordings, --game or --all.\n"
        "An existing FILE must be an export, and is replaced whole or not at all, never\n"
        "by an empty one. The daemon is started if need be.\n\n"
        "Example: spvcache export shaders.spvcache\n",
    .options = export_options,
    .operands = OPERANDS_WORDS,
    .check = check_export,
    .main = run_export,
};

const Command command_import = {
    .name = "import",
    .summary = "add the shaders and recordings of a file that export wrote",
    .usage = {"[OPTION]... FILE"},
    .description =
        "Have the daemon optimize and store the shaders and variants in FILE, in the\n"
        "background; - is standard input. The daemon is started if need be. The file\n"
        "holds no results, so it cannot change what any shader is answered with. Its\n"
        "recordings are checked, and kept for 'spvcache precompile'. From a damaged file\n"
        "all that is whole is taken, and the exit status is 1.\n\n"
        "Example: spvcache import shaders.spvcache\n",
    .options = import_options,
    .operands = OPERANDS_WORDS,
    .check = check,
    .main = run_import,
};
