/* A bad argument does not stop the others, but a daemon that is out of reach does. */
#include "tools/deny/actions.h"

#include "base/alloc.h"
#include "base/output.h"
#include "base/text.h"
#include "tools/deny/report.h"

#include <stdlib.h>
#include <string.h>

static bool change(DenySession *session, const char *argument, ProtocolType type)
{
    bool adds = type == PROTOCOL_DENY_ADD;
    DenyShader shader;
    DenyReply reply = {0};
    bool done = deny_session_identify(session, argument, !adds, &shader);
    ProtocolDenyRequest request = {shader.hash,
                                   protocol_text(session->options->note),
                                   {shader.file.bytes, adds ? shader.file.size : 0}};
    done = done && deny_session_ask(session, argument, type, &request, &reply);
    if (done) {
        ProtocolHashText hash = protocol_hash_text(shader.hash.bytes);
        printf("%s %s\n", adds ? "denied" : "removed", hash.text);
    }
    free(reply.body);
    free(shader.file.bytes);
    return done;
}

static bool change_each(DenySession *session, ProtocolType type)
{
    const Options *options = session->options;
    bool done = true;
    for (size_t i = 1; i < options->path_count && !session->abandoned; i++)
        done &= change(session, options->paths[i], type);
    return done;
}

bool deny_add(DenySession *session)
{
    return change_each(session, PROTOCOL_DENY_ADD);
}

bool deny_remove(DenySession *session)
{
    return change_each(session, PROTOCOL_DENY_REMOVE);
}

static bool write_original(DenySession *session, const ProtocolHash *hash, const char *path)
{
    ProtocolHashText name = protocol_hash_text(hash->bytes);
    DenyReply original;
    if (!deny_session_ask(session, name.text, PROTOCOL_DENY_GET,
                          &(ProtocolDenyRequest){.hash = *hash}, &original))
        return false;
    const char *folder = session->options->out_dir;
    bool saved = folder ? output_save_under(folder, path, original.body, original.size)
                        : output_save(path, original.body, original.size);
    free(original.body);
    return saved;
}

bool deny_get(DenySession *session)
{
    DenyShader shader;
    bool done = deny_session_identify(session, session->options->paths[1], true, &shader) &&
                write_original(session, &shader.hash, session->options->output);
    free(shader.file.bytes);
    return done;
}

static bool show(DenySession *session, const ProtocolDenial *denial)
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

bool deny_list(DenySession *session)
{
    const Options *options = session->options;
    ProtocolBytes items;
    if (!deny_session_list(session, "the deny list", &items))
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
