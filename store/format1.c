/*
 * Format 1 kept each module as a blob in chunks, and sealed every other value:
 *
 *   results    ticket (8), hash of the request (16) -> ResultRecord, short request, texts
 *   originals  ticket -> OriginalRecord
 *   chunks     blob id (8), index (4) -> the next bytes of the blob
 *   uses       a result's key -> UseRecord
 *   owners     uid (4) -> entries, bytes (8 each)
 *
 * Numbers in keys are big-endian. Its other tables only repeat these.
 */
#include "store/format1.h"

#include "base/reason.h"
#include "store/packing.h"

#include <endian.h>
#include <stdlib.h>

enum { RESULTS, ORIGINALS, CHUNKS, USES, OWNERS, TABLES };
enum { TICKET_SIZE = 8, LARGEST_BLOB = 64 << 20, ANY_MAP_SIZE = 1 << 20 };

typedef struct Blob {
    uint64_t id;
    uint64_t size;
    uint64_t checksum; /* of its chunks, one after the other */
} Blob;

typedef struct OriginalRecord {
    Blob module;
    StoreHash hash;
    uint32_t owner;
} OriginalRecord;

typedef struct ResultRecord {
    Blob code;
    Blob long_request;
    uint64_t optimizer_version;
    uint64_t optimizer_nanoseconds;
    uint64_t created;
    uint32_t owner;
    uint32_t short_request_size;
    uint8_t reason_size;
    uint8_t application_size;
    uint8_t outcome;
    uint8_t unused[5];
} ResultRecord;

typedef struct UseRecord {
    OwnerKey owner;
    uint8_t by_application;
    uint8_t time[8]; /* big-endian */
} UseRecord;

/* The bytes of the blob that was last read for one purpose. */
typedef struct Loaded {
    uint64_t id;
    Scratch bytes;
} Loaded;

struct Format1 {
    MDB_env *env;
    MDB_dbi tables[TABLES];
    MDB_txn *txn;
    MDB_cursor *results;
    Loaded module;
    Loaded code;
    Loaded request;
};

static int open_tables(Format1 *file)
{
    static const char *const names[TABLES] = {"results", "originals", "chunks", "uses", "owners"};
    MDB_txn *txn = NULL;
    int error = mdb_txn_begin(file->env, NULL, MDB_RDONLY, &txn);
    for (int i = 0; i < TABLES && !error; i++) {
        error = mdb_dbi_open(txn, names[i], 0, &file->tables[i]);
    }
    if (error) {
        mdb_txn_abort(txn);
        return error;
    }
    return mdb_txn_commit(txn);
}

int format1_open(const Folder *folder, Format1 **file)
{
    /* LMDB widens the map to what the file holds. */
    DatabaseOptions options = {
        .folder = folder->fd, .name = FORMAT1_FILE, .flags = MDB_RDONLY, .max_size = ANY_MAP_SIZE};
    Format1 *opened = calloc(1, sizeof *opened);
    int error = opened ? database_map(&options, &opened->env) : ENOMEM;
    error = error ? error : open_tables(opened);
    error = error ? error : mdb_txn_begin(opened->env, NULL, MDB_RDONLY, &opened->txn);
    error = error ? error : mdb_cursor_open(opened->txn, opened->tables[RESULTS], &opened->results);
    if (error) {
        format1_close(opened);
    }
    *file = error ? NULL : opened;
    return error;
}

void format1_close(Format1 *file)
{
    if (!file) {
        return;
    }
    mdb_cursor_close(file->results);
    mdb_txn_abort(file->txn);
    mdb_env_close(file->env);
    scratch_free(&file->module.bytes);
    scratch_free(&file->code.bytes);
    scratch_free(&file->request.bytes);
    free(file);
}

static int join_chunks(const Format1 *file, const Blob *blob, uint8_t *out)
{
    uint64_t checksum = 0;
    uint64_t left = blob->size;
    for (uint32_t index = 0; left > 0; index++) {
        uint32_t key[] = {htobe32(blob->id >> 32), htobe32((uint32_t)blob->id), htobe32(index)};
        MDB_val chunk;
        if (mdb_get(file->txn, file->tables[CHUNKS], &VALUE_OF(key), &chunk) != 0 ||
            chunk.mv_size > left) {
            return ERROR_BAD_RECORD;
        }
        checksum =
            digest_extend(checksum, memcpy(out, chunk.mv_data, chunk.mv_size), chunk.mv_size);
        out += chunk.mv_size;
        left -= chunk.mv_size;
    }
    return checksum == blob->checksum ? 0 : ERROR_BAD_RECORD;
}

/* An original's entries come together, so it is read only once. */
static int load_blob(const Format1 *file, const Blob *blob, Loaded *loaded, StoreBytes *bytes)
{
    int error = blob->size > LARGEST_BLOB ? ERROR_BAD_RECORD : 0;
    if (!error && (blob->id != loaded->id || blob->id == 0)) {
        uint8_t *out = scratch_reserve(&loaded->bytes, blob->size);
        error = out ? join_chunks(file, blob, out) : ENOMEM;
        loaded->id = error ? 0 : blob->id;
    }
    *bytes = (StoreBytes){loaded->bytes.data, blob->size};
    return error;
}

static LastUse last_use_of(const Format1 *file, MDB_val key, uint64_t created)
{
    UseRecord use;
    uint64_t time;
    if (sealed_get(file->txn, file->tables[USES], key, VALUE_OF(use), NULL) != 0) {
        return created;
    }
    memcpy(&time, use.time, sizeof time);
    return be64toh(time) | (use.by_application ? USED_BY_APPLICATION : 0);
}

static int read_entry(Format1 *file, MDB_val key, Format1Entry *entry)
{
    ResultRecord record;
    OriginalRecord original;
    StoreBytes rest;
    MDB_val ticket = {TICKET_SIZE, key.mv_data};
    if (sealed_get(file->txn, file->tables[RESULTS], key, VALUE_OF(record), &rest) ||
        sealed_get(file->txn, file->tables[ORIGINALS], ticket, VALUE_OF(original), NULL) ||
        rest.size !=
            (size_t)record.short_request_size + record.reason_size + record.application_size) {
        return ERROR_BAD_RECORD;
    }
    const char *reason = (const char *)rest.data + record.short_request_size;
    *entry = (Format1Entry){
        .key = {.owner = original.owner,
                .hash = original.hash,
                .request = {rest.data, record.short_request_size}},
        .result = {.outcome = (StoreOutcome)record.outcome,
                   .reason = {reason, record.reason_size},
                   .reason_code = record.outcome == STORE_OPTIMIZED ? REASON_NONE : REASON_OTHER,
                   .application = {reason + record.reason_size, record.application_size},
                   .optimizer_nanoseconds = record.optimizer_nanoseconds},
        .optimizer_version = record.optimizer_version,
        .created = record.created,
        .last_use = last_use_of(file, key, record.created),
    };
    int error = load_blob(file, &original.module, &file->module, &entry->key.module);
    error = error ? error : load_blob(file, &record.code, &file->code, &entry->result.code);
    if (!error && record.long_request.size > 0) {
        error = load_blob(file, &record.long_request, &file->request, &entry->key.request);
    }
    return error;
}

int format1_next(Format1 *file, Format1Position *position, Format1Entry *entry)
{
    MDB_val key = VALUE_OF(*position);
    MDB_val value;
    for (MDB_cursor_op step = MDB_SET_RANGE;; step = MDB_NEXT) {
        if (mdb_cursor_get(file->results, &key, &value, step) != 0) {
            return ERROR_STOP; /* the end, or all that damage lets us reach */
        }
        bool is_later =
            key.mv_size == sizeof *position && memcmp(key.mv_data, position, key.mv_size) > 0;
        int error = is_later ? read_entry(file, key, entry) : ERROR_BAD_RECORD;
        if (error != ERROR_BAD_RECORD) {
            memcpy(position, key.mv_data, sizeof *position);
            return error;
        }
    }
}

Account format1_account(const Format1 *file, OwnerKey owner)
{
    uint64_t totals[2] = {0};
    MDB_txn *txn;
    if (mdb_txn_begin(file->env, NULL, MDB_RDONLY, &txn) == 0) {
        sealed_get(txn, file->tables[OWNERS], VALUE_OF(owner), VALUE_OF(totals), NULL);
        mdb_txn_abort(txn);
    }
    return (Account){.entries = totals[0], .bytes = totals[1]};
}
