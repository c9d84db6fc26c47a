/* An argument is tried as a whole hash, then as a file, then as the start of a listed hash. */
#include "tools/deny/session.h"

#include "base/alloc.h"
#include "base/path.h"
#include "base/text.h"
#include "clients/layer/hash.h"
#include "tools/common/daemon.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

static bool refuse(const DenySession *session, const char *subject, const char *cause)
{
    return text_complain("cannot %s %s: %s", session->verb, subject, cause);
}

bool deny_session_ask(DenySession *session, const char *subject, ProtocolType type,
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

bool deny_session_list(DenySession *session, const char *subject, ProtocolBytes *items)
{
    DenyReply *list = &session->list;
    if (!list->body && !deny_session_ask(session, subject, PROTOCOL_DENY_LIST, NULL, list))
        return false;
    ProtocolBytes rest = *items = (ProtocolBytes){list->body, list->size};
    for (ProtocolDenial denial; protocol_next_denial(&rest, &denial);)
        continue;
    return rest.size == 0 || refuse(session, subject, "the daemon's reply is malformed");
}

static bool find_by_prefix(DenySession *session, const char *prefix, ProtocolHash *hash)
{
    ProtocolBytes items;
    if (!deny_session_list(session, prefix, &items))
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

static bool read_file(const DenySession *session, const char *path, DenyShader *shader)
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

bool deny_session_identify(DenySession *session, const char *argument, bool takes_prefix,
                           DenyShader *shader)
{
    *shader = (DenyShader){0};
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
