/* spvcache deny add, remove, list and get */
#include "cli/command.h"
#include "protocol/protocol.h"
#include "tools/common/text.h"
#include "tools/deny/deny.h"

#include <string.h>

static const struct {
    const char *name;
    size_t most_shaders; /* if not 0, it needs at least one */
} actions[DENY_ACTIONS] = {
    [DENY_ADD] = {"add", SIZE_MAX},
    [DENY_REMOVE] = {"remove", SIZE_MAX},
    [DENY_LIST] = {"list", 0},
    [DENY_GET] = {"get", 1},
};

static DenySettings settings;

static bool read_note(const Option *option, const char *value)
{
    settings.note = value;
    return strlen(value) <= PROTOCOL_MAX_TEXT ||
           text_complain("--%s takes at most %d bytes", option->name, PROTOCOL_MAX_TEXT);
}

static const Option options[] = {
    {"note", "TEXT", "with add: keep this with the denial", .read = read_note},
    {"out-dir", "DIR", "with list: write each known original to DIR/HASH.spv",
     .text = &settings.out_dir},
    {"output", "OUT", "with get: write the original to OUT; - is standard output", 'o',
     .text = &settings.output},
    OPTION_JSON(&settings.json),
    {0},
};

static bool read_action(const char *word)
{
    for (settings.action = 0; settings.action < DENY_ACTIONS; settings.action++)
        if (strcmp(actions[settings.action].name, word) == 0)
            return true;
    return text_complain("unknown action '%s'; give add, remove, list or get", word);
}

static bool check_option(bool is_given, const char *option, DenyAction owner)
{
    return !is_given || settings.action == owner ||
           text_complain("%s is for 'deny %s', not 'deny %s'", option, actions[owner].name,
                         actions[settings.action].name);
}

static bool check(const Arguments *arguments)
{
    if (arguments->count == 0)
        return text_complain("say what to do: add, remove, list or get");
    const char *action = arguments->words[0];
    if (!read_action(action))
        return false;
    size_t most = actions[settings.action].most_shaders;
    if (arguments->count - 1 > most)
        return text_complain("too many arguments for 'deny %s': '%s'", action,
                             arguments->words[most + 1]);
    if (arguments->count == 1 && most > 0)
        return text_complain("'deny %s' needs a shader's hash or file", action);
    if (settings.action == DENY_GET && !settings.output)
        return text_complain("say where the original goes, with -o OUT");
    return check_option(settings.note, "--note", DENY_ADD) &&
           check_option(settings.output, "-o", DENY_GET) &&
           check_option(settings.out_dir, "--out-dir", DENY_LIST) &&
           check_option(settings.json, "--json", DENY_LIST);
}

static ExitStatus run(const Arguments *arguments)
{
    settings.shaders = arguments->words + 1;
    settings.count = arguments->count - 1;
    return deny_run(&settings) ? EXIT_DONE : EXIT_FAILED;
}

const Command command_deny = {
    .name = "deny",
    .summary = "have shaders served unchanged, and list those that are",
    .usage = {"add|remove HASH|FILE...", "list [--json] [--out-dir DIR] | get HASH -o OUT"},
    .description =
        "A shader that you add is served unchanged until you remove it. HASH is the original's,\n"
        "as the layer's log and dump name it; remove and get also take its first digits. The list\n"
        "includes shaders that crashed a worker or overran; removing one gives it another try.\n"
        "The daemon is started if need be.\n\n"
        "Example: spvcache deny add water.spv --note 'black lakes'\n",
    .options = options,
    .operands = OPERANDS_WORDS,
    .check = check,
    .main = run,
};
