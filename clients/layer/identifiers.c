/*
 * The file is a hash table of a fixed size, which games read and write without a lock. A record is
 * found by a checksum of the identifier and of the record itself, so a torn, damaged or replaced
 * one is merely not found. The program then shows its code, and the record is written again.
 */
#include "clients/layer/identifiers.h"

#include "clients/layer/files.h"
#include "clients/layer/hash.h"
#include "clients/layer/newer.h"
#include "settings/settings.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { BUCKETS = 1 << 15, BUCKET_RECORDS = 16 }; /* a sparse 16 MiB */

typedef struct Record {
    SpvcacheTicket ticket;
    uint8_t has_variants;
    uint8_t checksum[15];
} Record;

typedef struct Bucket {
    off_t offset;
    Record records[BUCKET_RECORDS];
} Bucket;

typedef struct Key {
    uint8_t identifier[VK_MAX_SHADER_MODULE_IDENTIFIER_SIZE_EXT];
    uint64_t size;
    uint64_t daemon;
} Key;

void identifiers_open(Identifiers *identifiers)
{
    *identifiers = (Identifiers){0};
    Settings *settings = malloc(sizeof *settings);
    if (!settings)
        return;
    settings_load(settings, NULL);
    identifiers->daemon = hash_bytes(0, settings->socket_path, strlen(settings->socket_path));
    char *folder = files_absolute(settings->cache_dir);
    if (folder && asprintf(&identifiers->path, "%s/identifiers", folder) >= 0)
        files_make_folders(folder, 0700);
    else
        identifiers->path = NULL;
    free(folder);
    free(settings);
}

void identifiers_close(Identifiers *identifiers)
{
    free(identifiers->path);
}

static Key key_of(const Identifiers *identifiers, const uint8_t *identifier, size_t size)
{
    Key key = {.size = size, .daemon = identifiers->daemon};
    memcpy(key.identifier, identifier, size < sizeof key.identifier ? size : sizeof key.identifier);
    return key;
}

static Record with_checksum(Record record, const Key *key)
{
    uint8_t text[sizeof *key + offsetof(Record, checksum)];
    memcpy(text, key, sizeof *key);
    memcpy(text + sizeof *key, &record, offsetof(Record, checksum));
    memcpy(record.checksum, hash_code(text, sizeof text).bytes, sizeof record.checksum);
    return record;
}

static bool is_empty(const Record *record)
{
    return memcmp(record, &(Record){0}, sizeof *record) == 0;
}

static bool is_for(const Record *record, const Key *key)
{
    Record expected = with_checksum(*record, key);
    return memcmp(record, &expected, sizeof expected) == 0;
}

/* Returns the index of the key's record, else of an empty one, else of one to replace. */
static size_t search(int fd, const Key *key, Bucket *bucket)
{
    uint64_t hash = hash_bytes(0, key, sizeof *key);
    *bucket = (Bucket){.offset = (off_t)(hash % BUCKETS * sizeof bucket->records)};
    if (pread(fd, bucket->records, sizeof bucket->records, bucket->offset) > 0)
        for (size_t i = 0; i < BUCKET_RECORDS; i++)
            if (is_empty(&bucket->records[i]) || is_for(&bucket->records[i], key))
                return i;
    return is_empty(bucket->records) ? 0 : hash / BUCKETS % BUCKET_RECORDS;
}

bool identifiers_find(const Identifiers *identifiers, const uint8_t *identifier, size_t size,
                      KnownModule *module)
{
    int fd = identifiers->path ? files_open(identifiers->path, O_RDONLY, 0) : -1;
    if (fd < 0)
        return false;
    Key key = key_of(identifiers, identifier, size);
    Bucket bucket;
    const Record *record = &bucket.records[search(fd, &key, &bucket)];
    close(fd);
    *module = (KnownModule){record->ticket, record->has_variants};
    return is_for(record, &key);
}

void identifiers_add(const Identifiers *identifiers, const uint8_t *identifier, size_t size,
                     KnownModule module)
{
    int flags = O_RDWR | O_CREAT | O_NOFOLLOW;
    int fd = identifiers->path ? files_open(identifiers->path, flags, 0600) : -1;
    if (fd < 0)
        return;
    Key key = key_of(identifiers, identifier, size);
    Record record = with_checksum((Record){module.ticket, module.has_variants, {0}}, &key);
    Bucket bucket;
    size_t index = search(fd, &key, &bucket);
    if (memcmp(&bucket.records[index], &record, sizeof record) != 0 &&
        lseek(fd, bucket.offset + (off_t)(index * sizeof record), SEEK_SET) >= 0)
        files_write(fd, &record, sizeof record);
    close(fd);
}
