/* Sealed records and key ranges. */
#include "store/table.h"

#include "store/digest.h"
#include "store/guard.h"

static uint64_t seal(MDB_val key, const void *record, size_t size)
{
    return digest_extend(digest_extend(0, key.mv_data, key.mv_size), record, size);
}

int table_get(const Tables *tables, Table table, MDB_val key, MDB_val record, StoreBytes *rest)
{
    MDB_val value;
    int error = mdb_get(tables->txn, tables->handles[table], &key, &value);
    if (error) {
        return error;
    }
    if (value.mv_size < record.mv_size + FORMAT_SEAL_SIZE ||
        value.mv_size > FORMAT_MAX_RECORD + FORMAT_SEAL_SIZE) {
        return MDB_CORRUPTED;
    }
    const uint8_t *bytes = value.mv_data;
    size_t size = value.mv_size - FORMAT_SEAL_SIZE;
    uint64_t expected = seal(key, bytes, size);
    if (memcmp(bytes + size, &expected, sizeof expected) != 0) {
        return MDB_CORRUPTED;
    }
    memcpy(record.mv_data, bytes, record.mv_size);
    if (rest) {
        *rest = (StoreBytes){bytes + record.mv_size, size - record.mv_size};
    }
    return 0;
}

int table_put(const Tables *tables, Table table, MDB_val key, MDB_val record)
{
    uint8_t sealed[FORMAT_MAX_RECORD + FORMAT_SEAL_SIZE];
    if (record.mv_size > 0) {
        memcpy(sealed, record.mv_data, record.mv_size);
    }
    uint64_t checksum = seal(key, record.mv_data, record.mv_size);
    memcpy(sealed + record.mv_size, &checksum, sizeof checksum);
    MDB_val value = {record.mv_size + sizeof checksum, sealed};
    return mdb_put(tables->txn, tables->handles[table], &key, &value, 0);
}

int table_delete(const Tables *tables, Table table, MDB_val key)
{
    return mdb_del(tables->txn, tables->handles[table], &key, NULL);
}

int table_step(MDB_cursor *cursor, MDB_cursor_op step, MDB_val prefix, MDB_val key, MDB_val *value)
{
    guard_note_progress();
    MDB_val found = prefix;
    if (step == MDB_SET_RANGE && prefix.mv_size == 0) {
        step = MDB_FIRST; /* LMDB refuses an empty key */
    }
    int error = mdb_cursor_get(cursor, &found, value, step);
    if (error) {
        return error;
    }
    if (found.mv_size != key.mv_size) {
        return MDB_CORRUPTED;
    }
    if (prefix.mv_size > 0 && memcmp(found.mv_data, prefix.mv_data, prefix.mv_size) != 0) {
        return MDB_NOTFOUND;
    }
    memcpy(key.mv_data, found.mv_data, key.mv_size);
    return 0;
}

int table_seek(MDB_cursor *cursor, MDB_val prefix, MDB_val key)
{
    MDB_val found = key;
    MDB_val value;
    int error = mdb_cursor_get(cursor, &found, &value, MDB_SET_RANGE);
    return error ? error : table_step(cursor, MDB_GET_CURRENT, prefix, key, &value);
}

int table_first(const Tables *tables, Table table, MDB_val prefix, MDB_val key)
{
    MDB_cursor *cursor;
    int error = mdb_cursor_open(tables->txn, tables->handles[table], &cursor);
    if (!error) {
        MDB_val value;
        error = table_step(cursor, MDB_SET_RANGE, prefix, key, &value);
        mdb_cursor_close(cursor);
    }
    return error;
}
