/* One run of `spvcache deny`: its talk with the daemon, and the shaders that its arguments name. */
#ifndef SPVCACHE_TOOLS_DENY_SESSION_H
#define SPVCACHE_TOOLS_DENY_SESSION_H

#include "cli/options/options.h"
#include "clients/lib/deny.h"
#include "tools/common/input.h"

typedef struct DenySession {
    const Options *options;
    const char *verb; /* for "cannot VERB ARGUMENT" */
    SpvcacheClient *client;
    bool reached; /* a daemon has answered */
    bool abandoned;
    DenyReply list; /* once it has been needed */
} DenySession;

/* What an argument names. */
typedef struct DenyShader {
    ProtocolHash hash;
    Input file; /* empty if it was named by its hash */
} DenyShader;

/* Each of these complains about `subject` or `argument` if it fails. */

/* Starts the daemon if need be. The caller frees the reply's body. */
bool deny_session_ask(DenySession *session, const char *subject, ProtocolType type,
                      const ProtocolDenyRequest *request, DenyReply *reply);

/* The list is fetched once, and checked to be whole. */
bool deny_session_list(DenySession *session, const char *subject, ProtocolBytes *items);

/* The caller frees the file's bytes, also after a failure. */
bool deny_session_identify(DenySession *session, const char *argument, bool takes_prefix,
                           DenyShader *shader);

#endif
