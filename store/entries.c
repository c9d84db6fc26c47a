/* Adding, ageing and removing entries: every change that keeps the tables in step. */
#include "store/entries.h"

/* Pages that each change is likely to copy, blobs apart. New ids and stamps sort last, so
 * insertions share their pages; removals are scattered. */
enum { INSERT_PAGES = 2, TOUCH_PAGES = 1, REMOVE_PAGES = 5 };

enum { ENTRY_OVERHEAD = 16 << 10 };

/* A new result is written before the old one goes. So that a full cache can be redone, that may
 * take this fraction of the cap beyond the usual room. */
enum { REDO_SHARE = 32 };

static int get_original(const Batch *batch, IdKey ticket, OriginalRecord *original)
{
    return table_get(&batch->tables, TABLE_ORIGINALS, FORMAT_VAL(ticket), FORMAT_VAL(*original),
                     NULL);
}

static int get_age(const Batch *batch, const ResultKey *key, AgeKey *age)
{
    return table_get(&batch->tables, TABLE_USES, FORMAT_VAL(*key), FORMAT_VAL(*age), NULL);
}

static int put_age(Batch *batch, const ResultKey *key, const AgeKey *age)
{
    int error = table_put(&batch->tables, TABLE_USES, FORMAT_VAL(*key), FORMAT_VAL(*age));
    return error ? error
                 : table_put(&batch->tables, TABLE_AGES, FORMAT_VAL(*age), FORMAT_VAL(*key));
}

static int64_t counted_bytes(const ResultRecord *record)
{
    return (int64_t)(record->code.size + (record->request_counted ? record->long_request.size : 0));
}

/* ---- Removal. Blobs are only loosened: a sweep must follow. ---- */

static int unlink_result(Batch *batch, const ResultKey *key, const AgeKey *age,
                         ResultRecord *record)
{
    int error =
        table_get(&batch->tables, TABLE_RESULTS, FORMAT_VAL(*key), FORMAT_VAL(*record), NULL);
    error = error ? error : batch_loosen_blob(batch, &record->code);
    error = error ? error : batch_loosen_blob(batch, &record->long_request);
    error = error ? error : table_delete(&batch->tables, TABLE_RESULTS, FORMAT_VAL(*key));
    error = error ? error : table_delete(&batch->tables, TABLE_USES, FORMAT_VAL(*key));
    return error ? error : table_delete(&batch->tables, TABLE_AGES, FORMAT_VAL(*age));
}

static int unlink_original_if_unused(Batch *batch, IdKey ticket, int64_t *bytes)
{
    ResultKey other;
    int error = table_first(&batch->tables, TABLE_RESULTS, FORMAT_VAL(ticket), FORMAT_VAL(other));
    if (error != MDB_NOTFOUND) {
        return error;
    }
    OriginalRecord original;
    if ((error = get_original(batch, ticket, &original))) {
        return error;
    }
    *bytes -= (int64_t)original.module.size;
    HashKey hash = format_hash_key(&original);
    error = batch_loosen_blob(batch, &original.module);
    error = error ? error : table_delete(&batch->tables, TABLE_HASHES, FORMAT_VAL(hash));
    return error ? error : table_delete(&batch->tables, TABLE_ORIGINALS, FORMAT_VAL(ticket));
}

int entries_remove(Batch *batch, const Victim *victim)
{
    OwnerChange change = {.entries = -1, .loses = true};
    ResultRecord record;
    int error = unlink_result(batch, &victim->key, &victim->age, &record);
    change.bytes = error ? 0 : -counted_bytes(&record);
    error = error ? error : unlink_original_if_unused(batch, victim->key.ticket, &change.bytes);
    error = error ? error : owners_account(batch, victim->age.owner, change);
    error = error ? error : batch_spend(batch, REMOVE_PAGES);
    return error ? error : batch_sweep(batch);
}

int entries_clear(Batch *batch, uint32_t owner)
{
    OwnerRecord usage;
    int error = owners_get(batch, format_owner_key(owner), &usage);
    for (uint64_t i = 0; i < usage.entries && !error; i++) {
        Victim victim;
        error = owners_first_of_listed(batch, owner, &victim);
        error = error ? error : entries_remove(batch, &victim);
    }
    return error;
}

/* ---- Insertion ---- */

/* About the most that a put adds to the tables' pages. */
static uint64_t cost(const Put *put, bool with_original)
{
    uint64_t bytes =
        put->result.code.size + put->key.request.size + (with_original ? put->key.module.size : 0);
    return bytes + bytes / 32 + ENTRY_OVERHEAD;
}

bool entries_could_fit(const Put *put, uint64_t max_size)
{
    return cost(put, true) <= batch_room(max_size);
}

bool entries_have_room(const Batch *batch, const Put *put)
{
    OriginalRecord original;
    bool is_new = get_original(batch, put->result_key.ticket, &original) != 0;
    return batch_used(batch) + cost(put, is_new) <= batch_room(batch->database->max_size);
}

bool entries_may_redo(const Batch *batch, const Put *put)
{
    ResultRecord old;
    if (table_get(&batch->tables, TABLE_RESULTS, FORMAT_VAL(put->result_key), FORMAT_VAL(old),
                  NULL) ||
        (old.optimizer_version == put->optimizer_version && old.outcome != STORE_CRASHED)) {
        return false;
    }
    uint64_t max_size = batch->database->max_size;
    return batch_used(batch) + cost(put, false) <= batch_room(max_size) + max_size / REDO_SHARE;
}

static int write_blobs(Batch *batch, const Put *put, uint64_t code_id, ResultRecord *record)
{
    int error = 0;
    if (put->result.code.size > 0) {
        error = batch_write_blob(batch, code_id, put->result.code, &record->code);
    }
    if (!error && put->key.request.size > FORMAT_MAX_INLINE_REQUEST) {
        error = batch_write_blob(batch, database_tick(batch->database), put->key.request,
                                 &record->long_request);
    }
    return error;
}

static int link_original(Batch *batch, const OriginalRecord *original)
{
    HashKey hash = format_hash_key(original);
    int error = batch_keep_blob(batch, &original->module);
    error = error ? error : table_put(&batch->tables, TABLE_HASHES, FORMAT_VAL(hash), (MDB_val){0});
    return error ? error
                 : table_put(&batch->tables, TABLE_ORIGINALS, FORMAT_VAL(hash.ticket),
                             FORMAT_VAL(*original));
}

static int put_result_record(Batch *batch, const Put *put, const ResultRecord *record)
{
    const StoreBytes fields[] = {
        {record, sizeof *record},
        {put->key.request.data, record->request_size},
        put->result.reason,
        put->result.application,
    };
    uint8_t bytes[FORMAT_MAX_RECORD];
    MDB_val value = {0, bytes};
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++) {
        if (fields[i].size > 0) {
            memcpy(bytes + value.mv_size, fields[i].data, fields[i].size);
            value.mv_size += fields[i].size;
        }
    }
    return table_put(&batch->tables, TABLE_RESULTS, FORMAT_VAL(put->result_key), value);
}

/* `bytes` is what the put has added so far. */
static int link_result(Batch *batch, const Put *put, const ResultRecord *record, AgeKey age,
                       int64_t bytes)
{
    AgeKey old_age;
    int error = get_age(batch, &put->result_key, &old_age);
    bool replaces = !error;
    if (replaces && (put->use == STORE_USE_REDO || format_rank(&old_age) > format_rank(&age))) {
        age = old_age; /* warm-up that redoes an entry must not demote it */
    }
    ResultRecord old = {.optimizer_version = record->optimizer_version};
    error = replaces ? unlink_result(batch, &put->result_key, &old_age, &old)
                     : table_unless_absent(error);
    OwnerChange change = {.entries = !replaces,
                          .bytes = bytes + counted_bytes(record) - counted_bytes(&old),
                          .loses = old.optimizer_version != record->optimizer_version};
    error = error ? error : batch_keep_blob(batch, &record->code);
    error = error ? error : batch_keep_blob(batch, &record->long_request);
    error = error ? error : put_result_record(batch, put, record);
    error = error ? error : put_age(batch, &put->result_key, &age);
    error = error ? error : owners_account(batch, age.owner, change);
    error = error ? error : batch_spend(batch, INSERT_PAGES);
    return error || !replaces ? error : batch_sweep(batch);
}

int entries_insert(Batch *batch, const Put *put, AgeKey age, bool *stored)
{
    OriginalRecord original;
    int error = get_original(batch, put->result_key.ticket, &original);
    bool is_new = error == MDB_NOTFOUND;
    if (is_new && !put->key.module.data) {
        return 0;
    }
    if (is_new) {
        original = (OriginalRecord){.hash = put->key.hash, .owner = put->key.owner};
        error = batch_write_blob(batch, put->key.ticket, put->key.module, &original.module);
    }
    size_t request_size = put->key.request.size;
    ResultRecord record = {
        .optimizer_version = put->optimizer_version,
        .optimizer_nanoseconds = put->result.optimizer_nanoseconds,
        .created = database_tick(batch->database),
        .owner = put->key.owner,
        .request_size = request_size > FORMAT_MAX_INLINE_REQUEST ? 0 : (uint32_t)request_size,
        .reason_size = (uint8_t)put->result.reason.size,
        .application_size = (uint8_t)put->result.application.size,
        .outcome = (uint8_t)put->result.outcome,
        .request_counted = 1,
        .module_size = error ? 0 : (uint32_t)original.module.size,
    };
    /* Beside an original that is already there, the id may be in use: a round can be run twice. */
    uint64_t code_id = is_new && put->code_id ? put->code_id : database_tick(batch->database);
    /* Blobs may take many commits. What points to them comes last, in one. */
    error = error ? error : write_blobs(batch, put, code_id, &record);
    error = error || !is_new ? error : link_original(batch, &original);
    error = error
                ? error
                : link_result(batch, put, &record, age, is_new ? (int64_t)original.module.size : 0);
    *stored = !error;
    return error;
}

int entries_touch(Batch *batch, const Touch *touch)
{
    AgeKey age;
    int error = get_age(batch, &touch->key, &age);
    if (error) {
        return table_unless_absent(error);
    }
    AgeKey new_age = {age.owner, touch->used, format_id_key(touch->stamp)};
    if (format_rank(&age) >= format_rank(&new_age)) {
        return 0;
    }
    error = table_delete(&batch->tables, TABLE_AGES, FORMAT_VAL(age));
    error = error ? error : put_age(batch, &touch->key, &new_age);
    return error ? error : batch_spend(batch, TOUCH_PAGES);
}
