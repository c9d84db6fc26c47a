/*
 * The modules that users have denied: one file for each in the state folder, which outlasts the
 * cache, and their names in memory. A file's name alone denies the module, so no damage to its
 * contents can lift that. Only the first two calls may run beside others.
 */
#ifndef SPVCACHE_STORE_DENY_LIST_H
#define SPVCACHE_STORE_DENY_LIST_H

#include "store/folder.h"
#include "store/record.h"
#include "store/tree.h"

#include <pthread.h>

typedef struct DenialKey {
    OwnerKey owner;
    StoreHash hash;
} DenialKey;

typedef struct Denial {
    DenialKey key;
    bool offered; /* its original has been, since the store was opened */
    uint64_t module_size;
} Denial;

/* The original follows it in the file, if it is known. */
typedef struct DenialRecord {
    char magic[8];
    uint32_t version;
    uint8_t note_size;
    uint8_t application_size;
    char note[RECORD_MAX_TEXT];
    char application[RECORD_MAX_TEXT];
    uint32_t reserved;
    uint64_t time;
    uint64_t checksum; /* of all before it */
} DenialRecord;

static_assert(sizeof(DenialRecord) == 544, "a stored structure has no padding");

typedef struct DenyList {
    pthread_mutex_t lock; /* for `denials` */
    Tree denials;
    const char *state_path;
    int folder;      /* with the files; -1 if there is none */
    int in_cache;    /* likewise, with those that could not be taken over; they hold too */
    bool loaded;     /* all names are in memory */
    int read_error;  /* why not */
    int write_error; /* why the list cannot be changed, or 0 */
} DenyList;

typedef struct DenialSummary {
    OwnerKey owner;
    size_t count;
    uint64_t module_bytes;
    uint64_t digest; /* of the hashes; 0 if there are none */
} DenialSummary;

/* Whether the owner has denied a hash that starts with these bytes. */
bool deny_list_has(DenyList *list, uint32_t owner, const void *hash, size_t size);
DenialSummary deny_list_summarize(DenyList *list, uint32_t owner);

void deny_list_init(DenyList *list, const char *state_path);
void deny_list_close(DenyList *list);

/*
 * Opens the folder anew, making it if `will_write`, and takes over the denials that the cache
 * folder has or links to. Sets the list's errors, and returns true if it has found more denials.
 */
bool deny_list_open(DenyList *list, const Folder *cache, bool will_write);

void deny_list_describe(const DenyList *list, const char *cache_path, int error,
                        char message[STORE_MESSAGE_SIZE]);

/* A record that is missing or damaged reads as zeros. So does one that gives ERROR_NEWER_FORMAT. */
int deny_list_read(const DenyList *list, DenialKey key, DenialRecord *record);
/* The original, for the caller to free; NULL unless it is there and has the key's hash. */
int deny_list_read_module(const DenyList *list, DenialKey key, void **module, size_t *size);

/* These two are atomic, and durable if they succeed. */
int deny_list_write(DenyList *list, DenialKey key, DenialRecord record, StoreBytes module);
int deny_list_remove(DenyList *list, DenialKey key);

#endif
