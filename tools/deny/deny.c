#include "tools/deny/deny.h"

#include "base/hash.h"
#include "tools/common/alloc.h"
#include "tools/common/daemon.h"
#include "tools/common/input.h"
#include "tools/common/interrupts.h"
#include "tools/common/output.h"
#include "tools/common/path.h"
#include "tools/common/text.h"
#include "tools/deny/list.h"
#include "tools/deny/report.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

typedef struct Session {
    const DenySettings *settings;
    SpvcacheClient *client;
    DenyList list; /* empty until it is needed */
    bool has_daemon;
    bool lost_daemon;
} Session;

/* What an argument names. */
typedef struct Shader {
    const char *argument;
    ProtocolHash hash;
    Input file; /* empty if it was named by its hash */
} Shader;

static bool refuse(const Session *session, const char *subject, const char *cause)
{
    static const char *const verbs[] = {
        [DENY_ADD] = "deny", [DENY_REMOVE] = "remove", [DENY_LIST] = "read", [DENY_GET] = "get"};
    return text_complain("cannot %s %s: %s", verbs[session->settings->action], subject, cause);
}

static bool refuse_after(Session *session, const char *subject, const Attempt *attempt)
{
    session->lost_daemon = !session->has_daemon || attempt->status != SPVCACHE_FAILED;
    return refuse(session, subject, attempt->reason);
}

/* The daemon is started only here, so that a bad argument starts none. */
static bool begin_request(Session *session, Attempt *attempt)
{
    *attempt = daemon_attempt(DAEMON_PATIENT_MS);
    session->has_daemon = session->has_daemon || daemon_ensure(session->client, attempt);
    return session->has_daemon;
}

static bool fetch_list(Session *session, const char *subject)
{
    Attempt attempt;
    if (session->list.count > 0)
        return true;
    deny_list_release(&session->list);
    return (begin_request(session, &attempt) &&
            deny_list_fetch(session->client, &session->list, &attempt)) ||
           refuse_after(session, subject, &attempt);
}

/* The caller frees the reply's body. */
static bool ask(Session *session, const char *subject, ProtocolType type,
                const ProtocolDenyRequest *request, ControlReply *reply)
{
    Attempt attempt;
    return (begin_request(session, &attempt) &&
            deny_ask(session->client, type, request, reply, &attempt)) ||
           refuse_after(session, subject, &attempt);
}

static bool find_by_prefix(const Session *session, Shader *shader)
{
    const char *prefix = shader->argument;
    bool found = false;
    for (size_t i = 0; i < session->list.count; i++) {
        const ProtocolHash *hash = &session->list.items[i].hash;
        if (strncasecmp(protocol_hash_text(hash->bytes).text, prefix, strlen(prefix)) != 0)
            continue;
        if (found && memcmp(hash, &shader->hash, sizeof *hash) != 0)
            return refuse(session, prefix, "several listed hashes start so; give more digits");
        shader->hash = *hash;
        found = true;
    }
    return found || refuse(session, prefix, "it is not in the deny list");
}

static bool read_file(const Session *session, Shader *shader)
{
    char *error = input_read(shader->argument, &shader->file);
    if (!error && !input_is_module(&shader->file))
        error = alloc_format("not a SPIR-V module");
    bool is_read = !error || refuse(session, shader->argument, error);
    free(error);
    if (is_read) {
        CodeHash hash = hash_code(shader->file.bytes, shader->file.size);
        memcpy(&shader->hash, hash.bytes, sizeof shader->hash);
    }
    return is_read;
}

/* An argument is tried as a whole hash, then as a file, then as the start of a listed hash. */
static bool identify(Session *session, Shader *shader)
{
    const char *argument = shader->argument;
    if (protocol_read_hash(argument, &shader->hash))
        return true;
    if (path_is_standard_stream(argument) || access(argument, F_OK) == 0 || strchr(argument, '/'))
        return read_file(session, shader);
    size_t digits = strspn(argument, "0123456789abcdefABCDEF");
    bool is_prefix = digits > 0 && digits < PROTOCOL_HASH_DIGITS && argument[digits] == '\0';
    if (is_prefix && session->settings->action != DENY_ADD)
        return fetch_list(session, argument) && find_by_prefix(session, shader);
    return refuse(session, argument, "no such file, and not a hash of 32 hexadecimal digits");
}

static bool change(Session *session, const Shader *shader)
{
    bool adds = session->settings->action == DENY_ADD;
    ProtocolDenyRequest request = {shader->hash,
                                   protocol_text(session->settings->note),
                                   {shader->file.bytes, adds ? shader->file.size : 0}};
    ControlReply reply = {0};
    bool done = ask(session, shader->argument, adds ? PROTOCOL_DENY_ADD : PROTOCOL_DENY_REMOVE,
                    &request, &reply);
    if (done)
        printf("%s %s\n", adds ? "denied" : "removed", protocol_hash_text(shader->hash.bytes).text);
    free(reply.body);
    return done;
}

static bool write_original(Session *session, const ProtocolHash *hash, const char *path)
{
    const char *folder = session->settings->out_dir;
    ControlReply original = {0};
    bool done = ask(session, protocol_hash_text(hash->bytes).text, PROTOCOL_DENY_GET,
                    &(ProtocolDenyRequest){.hash = *hash}, &original) &&
                (folder ? output_save_under(folder, path, original.body, original.size)
                        : output_save(path, original.body, original.size));
    free(original.body);
    return done;
}

static bool act_on(Session *session, const char *argument)
{
    const DenySettings *settings = session->settings;
    Shader shader = {.argument = argument};
    bool done =
        identify(session, &shader) &&
        (settings->action == DENY_GET ? write_original(session, &shader.hash, settings->output)
                                      : change(session, &shader));
    free(shader.file.bytes);
    return done;
}

static bool show(Session *session, const ProtocolDenial *denial)
{
    const DenySettings *settings = session->settings;
    ProtocolHashText hash = protocol_hash_text(denial->hash.bytes);
    char *file = settings->out_dir && denial->module_size > 0 && !session->lost_daemon
                     ? alloc_format("%s/%s.spv", settings->out_dir, hash.text)
                     : NULL;
    bool done = !file || write_original(session, &denial->hash, file);
    (settings->json ? deny_report_json : deny_report_text)(denial, done ? file : NULL);
    free(file);
    return done;
}

static bool show_all(Session *session)
{
    const DenySettings *settings = session->settings;
    const DenyList *list = &session->list;
    if (!fetch_list(session, "the deny list"))
        return false;
    int error = settings->out_dir ? output_make_folder(settings->out_dir) : 0;
    if (error != 0)
        return text_complain("cannot make %s: %s", settings->out_dir, strerror(error));
    if (list->count == 0 && !settings->json)
        text_complain("the deny list is empty");
    bool done = true;
    for (size_t i = 0; i < list->count; i++)
        done &= show(session, &list->items[i]);
    return list->is_cut ? text_complain("the list is too long to show whole; remove some of it")
                        : done;
}

bool deny_run(const DenySettings *settings)
{
    interrupts_install();
    Session session = {settings, .client = daemon_open_client(DAEMON_PATIENT_MS)};
    bool done = settings->action != DENY_LIST || show_all(&session);
    for (size_t i = 0; i < settings->count && !session.lost_daemon; i++)
        done &= act_on(&session, settings->shaders[i]);
    deny_list_release(&session.list);
    spvcache_close(session.client);
    return done;
}
