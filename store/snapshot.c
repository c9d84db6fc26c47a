/* Lookups in the committed file. Nothing is copied: bytes are checked and lent where they lie. */
#include "store/snapshot.h"

#include "store/digest.h"

#include <errno.h>
#include <stdlib.h>

/* A blob this large is checksummed once per snapshot; for a smaller one, the saving is slight. */
enum { VERIFY_ONCE_SIZE = 64 << 10 };

static int open_snapshot(Snapshot *snapshot, const Database *database)
{
    Tables *tables = &snapshot->tables;
    *tables = database->tables;
    snapshot->file = database->file;
    int error = mdb_txn_begin(database->env, NULL, MDB_RDONLY, &tables->txn);
    error = error ? error
                  : mdb_cursor_open(tables->txn, tables->handles[TABLE_HASHES], &snapshot->hashes);
    return error ? error
                 : mdb_cursor_open(tables->txn, tables->handles[TABLE_CHUNKS], &snapshot->chunks);
}

void snapshot_renew(Snapshot *snapshot, const Database *database)
{
    snapshot_rest(snapshot);
    memset(snapshot->verified, 0, sizeof snapshot->verified);
    if (!database->env) {
        return;
    }
    MDB_txn *txn = snapshot->tables.txn;
    if (txn) {
        snapshot->live = !mdb_txn_renew(txn) && !mdb_cursor_renew(txn, snapshot->hashes) &&
                         !mdb_cursor_renew(txn, snapshot->chunks);
    } else {
        snapshot->live = !open_snapshot(snapshot, database);
    }
    if (!snapshot->live) {
        snapshot_close(snapshot);
    }
}

void snapshot_rest(Snapshot *snapshot)
{
    if (snapshot->live) {
        mdb_txn_reset(snapshot->tables.txn);
        snapshot->live = false;
    }
}

void snapshot_close(Snapshot *snapshot)
{
    mdb_cursor_close(snapshot->hashes);
    mdb_cursor_close(snapshot->chunks);
    mdb_txn_abort(snapshot->tables.txn);
    free(snapshot->parts);
    *snapshot = (Snapshot){0};
}

static int next_chunk(Snapshot *snapshot, IdKey blob, bool first, MDB_val *chunk)
{
    ChunkKey key;
    return table_step(snapshot->chunks, first ? MDB_SET_RANGE : MDB_NEXT, FORMAT_VAL(blob),
                      FORMAT_VAL(key), chunk);
}

static bool blob_equals(Snapshot *snapshot, IdKey blob, StoreBytes bytes)
{
    size_t offset = 0;
    MDB_val chunk;
    int error;
    for (bool first = true; !(error = next_chunk(snapshot, blob, first, &chunk)); first = false) {
        if (chunk.mv_size > bytes.size - offset ||
            memcmp(chunk.mv_data, (const uint8_t *)bytes.data + offset, chunk.mv_size) != 0) {
            return false;
        }
        offset += chunk.mv_size;
    }
    return error == MDB_NOTFOUND && offset == bytes.size;
}

static bool reserve_part(Snapshot *snapshot, size_t index)
{
    if (index < snapshot->part_capacity) {
        return true;
    }
    size_t capacity = index ? index * 2 : 16;
    struct iovec *parts = realloc(snapshot->parts, capacity * sizeof *parts);
    if (parts) {
        snapshot->parts = parts;
        snapshot->part_capacity = capacity;
    }
    return parts != NULL;
}

/* A file that is cut or overwritten changes under the snapshot. */
static bool is_verified(Snapshot *snapshot, const uint64_t *slot, uint64_t id)
{
    struct stat now = {0};
    const struct stat *then = &snapshot->verified_as;
    if (fstat(snapshot->file, &now) < 0 || now.st_size != then->st_size ||
        now.st_ctim.tv_sec != then->st_ctim.tv_sec ||
        now.st_ctim.tv_nsec != then->st_ctim.tv_nsec) {
        memset(snapshot->verified, 0, sizeof snapshot->verified);
        snapshot->verified_as = now;
    }
    return *slot == id;
}

int snapshot_read_blob(Snapshot *snapshot, const Blob *blob, StoreParts *parts)
{
    IdKey id = format_id_key(blob->id);
    uint64_t *verified = &snapshot->verified[format_spread(blob->id) % SNAPSHOT_VERIFIED_SLOTS];
    bool verify = blob->size < VERIFY_ONCE_SIZE || !is_verified(snapshot, verified, blob->id);
    uint64_t checksum = 0;
    size_t count = 0;
    for (uint64_t left = blob->size; left > 0; count++) {
        MDB_val chunk;
        if (next_chunk(snapshot, id, count == 0, &chunk) || chunk.mv_size > left) {
            return MDB_CORRUPTED;
        }
        if (!reserve_part(snapshot, count)) {
            return ENOMEM;
        }
        snapshot->parts[count] = (struct iovec){chunk.mv_data, chunk.mv_size};
        if (verify) {
            checksum = digest_extend(checksum, chunk.mv_data, chunk.mv_size);
        }
        left -= chunk.mv_size;
    }
    if (verify && checksum != blob->checksum) {
        return MDB_CORRUPTED;
    }
    *verified = blob->id;
    *parts = (StoreParts){snapshot->parts, count, blob->size};
    return 0;
}

static void *join_parts(StoreParts parts)
{
    char *copy = malloc(parts.size + 1);
    for (size_t i = 0, at = 0; copy && i < parts.count; at += parts.parts[i++].iov_len) {
        memcpy(copy + at, parts.parts[i].iov_base, parts.parts[i].iov_len);
    }
    return copy;
}

void *snapshot_copy_blob(Snapshot *snapshot, const Blob *blob)
{
    StoreParts parts;
    return snapshot_read_blob(snapshot, blob, &parts) ? NULL : join_parts(parts);
}

int snapshot_copy_request(Snapshot *snapshot, const StoredResult *result, StoreBytes *request)
{
    struct iovec whole = {(void *)result->short_request.data, result->short_request.size};
    StoreParts parts = {&whole, 1, whole.iov_len};
    const Blob *blob = &result->record.long_request;
    int error = blob->id ? snapshot_read_blob(snapshot, blob, &parts) : 0;
    *request = (StoreBytes){error ? NULL : join_parts(parts), parts.size};
    return error || request->data ? error : ENOMEM;
}

StoreTicket snapshot_find_module(Snapshot *snapshot, const StoreKey *key)
{
    HashKey wanted = {.owner = format_owner_key(key->owner), .hash = key->hash};
    MDB_val prefix = {offsetof(HashKey, ticket), &wanted};
    for (MDB_cursor_op step = MDB_SET_RANGE; snapshot->live; step = MDB_NEXT) {
        HashKey found;
        MDB_val value;
        if (table_step(snapshot->hashes, step, prefix, FORMAT_VAL(found), &value)) {
            break;
        }
        if (blob_equals(snapshot, found.ticket, key->module)) {
            return format_id(&found.ticket);
        }
    }
    return 0;
}

static int get(const Snapshot *snapshot, Table table, MDB_val key, MDB_val record, StoreBytes *rest)
{
    return snapshot->live ? table_get(&snapshot->tables, table, key, record, rest) : MDB_NOTFOUND;
}

bool snapshot_find_ticket(const Snapshot *snapshot, uint32_t owner, StoreTicket ticket,
                          OriginalRecord *original)
{
    IdKey key = format_id_key(ticket);
    return !get(snapshot, TABLE_ORIGINALS, FORMAT_VAL(key), FORMAT_VAL(*original), NULL) &&
           original->owner == owner;
}

bool snapshot_has_result(const Snapshot *snapshot, const ResultKey *key)
{
    ResultRecord record;
    return !get(snapshot, TABLE_RESULTS, FORMAT_VAL(*key), FORMAT_VAL(record), NULL);
}

OwnerRecord snapshot_usage(const Snapshot *snapshot, uint32_t owner)
{
    OwnerKey key = format_owner_key(owner);
    OwnerRecord usage = {0};
    get(snapshot, TABLE_OWNERS, FORMAT_VAL(key), FORMAT_VAL(usage), NULL);
    return usage;
}

int snapshot_find_result(const Snapshot *snapshot, const ResultKey *key, StoredResult *result)
{
    const ResultRecord *record = &result->record;
    StoreBytes rest;
    int error = get(snapshot, TABLE_RESULTS, FORMAT_VAL(*key), FORMAT_VAL(result->record), &rest);
    if (error) {
        return error;
    }
    if ((uint64_t)record->request_size + record->reason_size + record->application_size >
        rest.size) {
        return MDB_CORRUPTED;
    }
    const char *reason = (const char *)rest.data + record->request_size;
    result->short_request = (StoreBytes){rest.data, record->request_size};
    result->reason = (StoreBytes){reason, record->reason_size};
    result->application = (StoreBytes){reason + record->reason_size, record->application_size};
    return 0;
}

static bool same_request(Snapshot *snapshot, const StoredResult *result, StoreBytes request)
{
    if (result->record.long_request.id) {
        return blob_equals(snapshot, format_id_key(result->record.long_request.id), request);
    }
    return result->short_request.size == request.size &&
           (request.size == 0 ||
            memcmp(result->short_request.data, request.data, request.size) == 0);
}

int snapshot_read_result(Snapshot *snapshot, const StoreKey *key, const ResultKey *result_key,
                         uint64_t optimizer_version, StoreHit *hit)
{
    StoredResult result;
    int error = snapshot_find_result(snapshot, result_key, &result);
    if (error) {
        return error;
    }
    const ResultRecord *record = &result.record;
    if (record->owner != key->owner || record->optimizer_version != optimizer_version ||
        !same_request(snapshot, &result, key->request)) {
        return MDB_NOTFOUND;
    }
    hit->outcome = (StoreOutcome)record->outcome;
    hit->reason = result.reason;
    hit->optimizer_nanoseconds = record->optimizer_nanoseconds;
    hit->module_size = record->module_size;
    return snapshot_read_blob(snapshot, &record->code, &hit->code);
}
