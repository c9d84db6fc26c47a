/* What `spvcache deny` does. */
#ifndef SPVCACHE_TOOLS_DENY_DENY_H
#define SPVCACHE_TOOLS_DENY_DENY_H

#include <stdbool.h>
#include <stddef.h>

typedef enum DenyAction { DENY_ADD, DENY_REMOVE, DENY_LIST, DENY_GET, DENY_ACTIONS } DenyAction;

typedef struct DenySettings {
    DenyAction action;
    const char *const *shaders; /* hashes or files */
    size_t count;
    const char *note;    /* for adding, or NULL */
    const char *output;  /* for getting */
    const char *out_dir; /* for listing, or NULL */
    bool json;
} DenySettings;

/* False if any part failed. A bad shader does not stop the others, but losing the daemon does. */
bool deny_run(const DenySettings *settings);

#endif
