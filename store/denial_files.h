/* One file for each denial, outside the database. Its name alone denies the module, so no damage to
 * its contents can lift that. `parent` holds their folder; an int returned is 0 or an errno. */
#ifndef SPVCACHE_STORE_DENIAL_FILES_H
#define SPVCACHE_STORE_DENIAL_FILES_H

#include "store/denials.h"

#define DENIAL_FOLDER "denied"

/* The original follows it in the file, if it is known. */
typedef struct DenialRecord {
    char magic[8];
    uint32_t version;
    uint8_t note_size;
    uint8_t application_size;
    char note[FORMAT_MAX_TEXT];
    char application[FORMAT_MAX_TEXT];
    uint32_t reserved;
    uint64_t time;
    uint64_t checksum; /* of all before it */
} DenialRecord;

static_assert(sizeof(DenialRecord) == 544, "a stored structure has no padding");

int denial_files_load(int parent, Denials *denials);

/* A record that is missing or damaged reads as zeros. So does one of a newer format, which must
 * not be replaced: then this returns DENIAL_NEWER. */
enum { DENIAL_NEWER = -1 };
int denial_files_read(int parent, DenialKey key, DenialRecord *record);
/* The original, for the caller to free; NULL unless it is there and has the key's hash. */
int denial_files_read_module(int parent, DenialKey key, void **module, size_t *size);

int denial_files_make_folder(int parent);

/* These three are atomic, and durable once denial_files_sync has returned 0. */
int denial_files_write(int parent, DenialKey key, DenialRecord record, StoreBytes module);
/* Between two parents that have their folders. A denial that `to` has already stays as it is. */
int denial_files_copy(int from, int to, DenialKey key);
int denial_files_delete(int parent, DenialKey key);
int denial_files_sync(int parent);

#endif
