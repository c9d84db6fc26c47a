/* spvcache deny add, remove, list and get */
#include "clients/cli/command.h"
#include "clients/cli/common/alloc.h"
#include "clients/cli/common/interrupts.h"
#include "clients/cli/common/output.h"
#include "clients/cli/common/path.h"
#include "clients/cli/common/text.h"
#include "clients/cli/daemon.h"
#include "clients/cli/deny/report.h"
#include "clients/layer/hash.h"
#include "clients/lib/deny.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

typedef struct Session {
    const Options *options;
    const char *verb; /* for "cannot VERB ARGUMENT" */
    SpvcacheClient *client;
    bool reached; /* a daemon has answered */
    bool abandoned;
    DenyReply list; /* once it has been needed */
} Session;

/* What an argument names. */
typedef struct Shader {
    ProtocolHash hash;
    Input file; /* empty if it was named by its hash */
} Shader;

static bool refuse(const Session *session, const char *subject, const char *cause)
{
    return text_complain("cannot %s %s: %s", session->verb, subject, cause);
}

/* Starts the daemon if need be. The caller frees the reply's body. */
static bool ask(Session *session, const char *subject, ProtocolType type,
                const ProtocolDenyRequest *request, DenyReply *reply)
{
    Attempt attempt;
    *reply = (DenyReply){0};
    if (session->reached || (session->reached = daemon_ensure(session->client, &attempt))) {
        attempt = daemon_attempt(DAEMON_PATIENT_MS);
        if (deny_ask(session->client, type, request, reply, &attempt))
            return true;
    }
    session->abandoned = !session->reached || attempt.status != SPVCACHE_FAILED;
    return refuse(session, subject, attempt.reason);
}

static bool fetch_list(Session *session, const char *subject, ProtocolBytes *items)
{
    DenyReply *list = &session->list;
    if (!list->body && !ask(session, subject, PROTOCOL_DENY_LIST, NULL, list))
        return false;
    ProtocolBytes rest = *items = (ProtocolBytes){list->body, list->size};
    for (ProtocolDenial denial; protocol_next_denial(&rest, &denial);)
        continue;
    return rest.size == 0 || refuse(session, subject, "the daemon's reply is malformed");
}

/* ---- From an argument to a shader ---- */

static bool find_by_prefix(Session *session, const char *prefix, ProtocolHash *hash)
{
    ProtocolBytes items;
    if (!fetch_list(session, prefix, &items))
        return false;
    bool found = false;
    for (ProtocolDenial denial; protocol_next_denial(&items, &denial);) {
        ProtocolHashText hex = protocol_hash_text(denial.hash.bytes);
        if (denial.kind == PROTOCOL_DENIAL_CUT ||
            strncasecmp(hex.text, prefix, strlen(prefix)) != 0)
            continue;
        if (found && memcmp(hash, &denial.hash, sizeof *hash) != 0)
            return refuse(session, prefix, "several listed hashes start so; give more digits");
        *hash = denial.hash;
        found = true;
    }
    return found || refuse(session, prefix, "it is not in the deny list");
}

static bool read_file(const Session *session, const char *path, Shader *shader)
{
    char *error = input_read(path, &shader->file);
    if (!error && !input_is_module(&shader->file))
        error = alloc_format("not a SPIR-V module");
    bool read = !error || refuse(session, path, error);
    free(error);
    if (read) {
        CodeHash hash = hash_code(shader->file.bytes, shader->file.size);
        memcpy(&shader->hash, hash.bytes, sizeof shader->hash);
    }
    return read;
}

/* The caller frees the file's bytes, also after a failure. */
static bool identify(Session *session, const char *argument, bool takes_prefix, Shader *shader)
{
    *shader = (Shader){0};
    size_t digits = strspn(argument, "0123456789abcdefABCDEF");
    bool is_hexadecimal = digits > 0 && argument[digits] == '\0';
    if (protocol_read_hash(argument, &shader->hash))
        return true;
    if (path_is_standard_stream(argument) || access(argument, F_OK) == 0 || strchr(argument, '/'))
        return read_file(session, argument, shader);
    if (takes_prefix && is_hexadecimal && digits < PROTOCOL_HASH_DIGITS)
        return find_by_prefix(session, argument, &shader->hash);
    return refuse(session, argument, "no such file, and not a hash of 32 hexadecimal digits");
}

/* ---- The actions ---- */

static bool change(Session *session, const char *argument, ProtocolType type)
{
    bool adds = type == PROTOCOL_DENY_ADD;
    Shader shader;
    DenyReply reply = {0};
    bool done = identify(session, argument, !adds, &shader);
    ProtocolDenyRequest request = {shader.hash,
                                   protocol_text(session->options->note),
                                   {shader.file.bytes, adds ? shader.file.size : 0}};
    done = done && ask(session, argument, type, &request, &reply);
    if (done) {
        ProtocolHashText hash = protocol_hash_text(shader.hash.bytes);
        printf("%s %s\n", adds ? "denied" : "removed", hash.text);
    }
    free(reply.body);
    free(shader.file.bytes);
    return done;
}

static bool change_each(Session *session, ProtocolType type)
{
    const Options *options = session->options;
    bool done = true;
    for (size_t i = 1; i < options->path_count && !session->abandoned; i++)
        done &= change(session, options->paths[i], type);
    return done;
}

static bool run_add(Session *session)
{
    return change_each(session, PROTOCOL_DENY_ADD);
}

static bool run_remove(Session *session)
{
    return change_each(session, PROTOCOL_DENY_REMOVE);
}

static bool write_original(Session *session, const ProtocolHash *hash, const char *path)
{
    ProtocolHashText name = protocol_hash_text(hash->bytes);
    DenyReply original;
    if (!ask(session, name.text, PROTOCOL_DENY_GET, &(ProtocolDenyRequest){.hash = *hash},
             &original))
        return false;
    int error = output_write(path, original.body, original.size);
    free(original.body);
    return error == 0 || text_complain("cannot write %s: %s", path, strerror(error));
}

static bool run_get(Session *session)
{
    Shader shader;
    bool done = identify(session, session->options->paths[1], true, &shader) &&
                write_original(session, &shader.hash, session->options->output);
    free(shader.file.bytes);
    return done;
}

static bool show(Session *session, const ProtocolDenial *denial)
{
    if (denial->kind == PROTOCOL_DENIAL_CUT)
        return text_complain("the list is too long to show whole; remove some of it");
    const Options *options = session->options;
    ProtocolHashText hash = protocol_hash_text(denial->hash.bytes);
    char *file = options->out_dir && denial->module_size > 0 && !session->abandoned
                     ? alloc_format("%s/%s.spv", options->out_dir, hash.text)
                     : NULL;
    bool done = !file || write_original(session, &denial->hash, file);
    (options->json ? deny_report_json : deny_report_text)(denial, done ? file : NULL);
    free(file);
    return done;
}

static bool run_list(Session *session)
{
    const Options *options = session->options;
    ProtocolBytes items;
    if (!fetch_list(session, "the deny list", &items))
        return false;
    int error = options->out_dir ? output_make_folder(options->out_dir) : 0;
    if (error != 0)
        return text_complain("cannot make %s: %s", options->out_dir, strerror(error));
    if (items.size == 0 && !options->json)
        text_complain("the deny list is empty");
    bool done = true;
    for (ProtocolDenial denial; protocol_next_denial(&items, &denial);)
        done &= show(session, &denial);
    return done;
}

/* ---- Usage ---- */

typedef struct Action {
    const char *name;
    const char *verb;
    bool (*run)(Session *session);
    size_t most_shaders; /* if not 0, it needs at least one */
} Action;

static const Action actions[] = {
    {"add", "deny", run_add, SIZE_MAX},
    {"remove", "remove", run_remove, SIZE_MAX},
    {"list", "read", run_list, 0},
    {"get", "get", run_get, 1},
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
    if (action->run == run_get && !options->output)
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
    Session session = {options, action->verb, .client = daemon_open_client(DAEMON_PATIENT_MS)};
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
