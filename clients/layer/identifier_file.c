/*
 * The file is a hash table of a fixed size, which games read and write without a lock. A record is
 * found by a checksum of its key and of itself, so a torn, damaged or replaced one is merely not
 * found. The daemon is then asked for the code, and the record is written again.
 */
#include "clients/layer/identifier_file.h"

#include "base/file.h"
#include "base/hash.h"
#include "clients/layer/files.h"
#include "clients/lib/client.h"
#include "clients/lib/control.h"
#include "clients/lib/host.h"
#include "clients/lib/stall.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { BUCKETS = 1 << 15, BUCKET_RECORDS = 16 }; /* a sparse 24 MiB */

typedef struct Record {
    Identifier ours;
    uint8_t checksum[15];
} Record;

typedef struct Bucket {
    off_t offset;
    Record records[BUCKET_RECORDS];
} Bucket;

/* What a checksum covers. It has no padding. */
typedef struct Checked {
    uint8_t revision[sizeof(uint64_t)];
    uint8_t variant[sizeof(uint64_t)];
    Identifier original;
    Identifier ours;
} Checked;

static void add_to_revision(void *revision, const ProtocolStat *stat)
{
    if (protocol_is_text(stat->name, "optimizer_version") ||
        protocol_is_text(stat->name, "denials_digest"))
        *(uint64_t *)revision = hash_bytes(*(uint64_t *)revision, stat->text.data, stat->text.size);
}

static bool ask_revision(SpvcacheClient *client, uint64_t *revision)
{
    HostState host = host_save();
    Attempt attempt = attempt_begin(client->timeout_ms);
    bool is_answered = stall_is_over(client, &attempt) &&
                       control_stats(client, add_to_revision, revision, &attempt);
    if (!is_answered && attempt.status == SPVCACHE_TIMED_OUT)
        stall_investigate(client);
    host_restore(host);
    return is_answered;
}

void identifier_file_open(IdentifierFile *file, SpvcacheClient *client, const char *folder)
{
    *file = (IdentifierFile){0};
    if (client && folder && ask_revision(client, &file->revision) &&
        asprintf(&file->path, "%s/identifiers", folder) >= 0)
        file_make_folders(folder, 0700);
    else
        file->path = NULL;
}

void identifier_file_close(IdentifierFile *file)
{
    free(file->path);
}

static Checked checked_for(const IdentifierFile *file, const StageKey *key)
{
    Checked checked = {.original = key->original};
    memcpy(checked.revision, &file->revision, sizeof checked.revision);
    memcpy(checked.variant, &key->variant, sizeof checked.variant);
    return checked;
}

static Record record_of(Checked checked, const Identifier *ours)
{
    Record record = {.ours = checked.ours = *ours};
    memcpy(record.checksum, hash_code(&checked, sizeof checked).bytes, sizeof record.checksum);
    return record;
}

static bool is_for(const Record *record, const Checked *checked)
{
    Record expected = record_of(*checked, &record->ours);
    return memcmp(record, &expected, sizeof expected) == 0;
}

/* Returns the index of the key's record, else of an empty one, else of one to replace. */
static size_t search(int fd, const Checked *checked, Bucket *bucket)
{
    uint64_t hash = hash_bytes(0, checked, sizeof *checked);
    *bucket = (Bucket){.offset = (off_t)(hash % BUCKETS * sizeof bucket->records)};
    if (pread(fd, bucket->records, sizeof bucket->records, bucket->offset) < 0)
        return 0;
    for (size_t i = 0; i < BUCKET_RECORDS; i++)
        if (bucket->records[i].ours.size == 0 || is_for(&bucket->records[i], checked))
            return i;
    return hash / BUCKETS % BUCKET_RECORDS;
}

bool identifier_file_find(const IdentifierFile *file, const StageKey *key, Identifier *ours)
{
    int fd = files_open(file->path, O_RDONLY, 0);
    if (fd < 0)
        return false;
    Checked checked = checked_for(file, key);
    Bucket bucket;
    const Record *record = &bucket.records[search(fd, &checked, &bucket)];
    close(fd);
    *ours = record->ours;
    return ours->size > 0 && ours->size <= sizeof ours->bytes && is_for(record, &checked);
}

void identifier_file_add(const IdentifierFile *file, const StageKey *key, const Identifier *ours)
{
    int fd = files_open(file->path, O_RDWR | O_CREAT | O_NOFOLLOW, 0600);
    if (fd < 0)
        return;
    Checked checked = checked_for(file, key);
    Record record = record_of(checked, ours);
    Bucket bucket;
    size_t index = search(fd, &checked, &bucket);
    if (memcmp(&bucket.records[index], &record, sizeof record) != 0 &&
        lseek(fd, bucket.offset + (off_t)(index * sizeof record), SEEK_SET) >= 0)
        files_write(fd, &record, sizeof record);
    close(fd);
}
