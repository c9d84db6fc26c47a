/* spvcache deny add, remove, list and get */
#include "base/interrupts.h"
#include "base/text.h"
#include "cli/command.h"
#include "tools/common/daemon.h"
#include "tools/deny/actions.h"

#include <stdlib.h>
#include <string.h>

typedef struct Action {
    const char *name;
    const char *verb;
    bool (*run)(DenySession *session);
    size_t most_shaders; /* if not 0, it needs at least one */
} Action;

static const Action actions[] = {
    {"add", "deny", deny_add, SIZE_MAX},
    {"remove", "remove", deny_remove, SIZE_MAX},
    {"list", "read", deny_list, 0},
    {"get", "get", deny_get, 1},
};

static bool check_option(const Action *action, bool is_given, const char *option, const char *owner)
{
    return !is_given || strcmp(action->name, owner) == 0 ||
           text_complain("%s is for 'deny %s', not 'deny %s'", option, owner, action->name);
}

static bool check_usage(const Action *action, const Options *options)
{
    size_t count = options->path_count - 1;
    if (count > action->most_shaders)
        return text_complain("too many arguments for 'deny %s': '%s'", action->name,
                             options->paths[action->most_shaders + 1]);
    if (count == 0 && action->most_shaders > 0)
        return text_complain("'deny %s' needs a shader's hash or file", action->name);
    if (action->run == deny_get && !options->output)
        return text_complain("say where the original goes, with -o OUT");
    if (options->note && strlen(options->note) > PROTOCOL_MAX_TEXT)
        return text_complain("--note takes at most %d bytes", PROTOCOL_MAX_TEXT);
    return check_option(action, options->note, "--note", "add") &&
           check_option(action, options->output, "-o", "get") &&
           check_option(action, options->out_dir, "--out-dir", "list") &&
           check_option(action, options->json, "--json", "list");
}

/* Complains and returns NULL on wrong usage. */
static const Action *find_action(const Options *options)
{
    if (options->path_count == 0) {
        text_complain("say what to do: add, remove, list or get");
        return NULL;
    }
    for (size_t i = 0; i < sizeof actions / sizeof *actions; i++)
        if (strcmp(actions[i].name, options->paths[0]) == 0)
            return check_usage(&actions[i], options) ? &actions[i] : NULL;
    text_complain("unknown action '%s'; give add, remove, list or get", options->paths[0]);
    return NULL;
}

static ExitStatus run(const Options *options)
{
    const Action *action = find_action(options);
    if (!action) {
        fputs("Try 'spvcache deny --help'.\n", stderr);
        return EXIT_USAGE;
    }
    interrupts_install();
    DenySession session = {options, action->verb, .client = daemon_open_client(DAEMON_PATIENT_MS)};
    bool done = action->run(&session);
    spvcache_close(session.client);
    free(session.list.body);
    return done ? EXIT_DONE : EXIT_FAILED;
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
    .option_groups = OPTIONS_DENY | OPTIONS_JSON,
    .run = run,
};
