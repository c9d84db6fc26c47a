/* Sealed records and key ranges. Like all of the store's insides, these return 0 or LMDB's error
 * code, which may be an errno. */
#ifndef SPVCACHE_STORE_TABLE_H
#define SPVCACHE_STORE_TABLE_H

#include "store/format.h"

/* A transaction and the handles of its tables. */
typedef struct Tables {
    MDB_txn *txn;
    MDB_dbi handles[TABLE_COUNT];
} Tables;

/* Copies the record's first `record.mv_size` bytes out. `rest`, if given, is lent what follows.
 * MDB_CORRUPTED if the seal is broken. */
int table_get(const Tables *tables, Table table, MDB_val key, MDB_val record, StoreBytes *rest);

/* `record` has at most FORMAT_MAX_RECORD bytes. */
int table_put(const Tables *tables, Table table, MDB_val key, MDB_val record);

int table_delete(const Tables *tables, Table table, MDB_val key);

/* Moves to the first key that starts with `prefix` (MDB_SET_RANGE) or to the next (MDB_NEXT), and
 * copies it to `key`, whose size it must have. MDB_NOTFOUND past the last. */
int table_step(MDB_cursor *cursor, MDB_cursor_op step, MDB_val prefix, MDB_val key, MDB_val *value);

/* Like the first step, but passes over the keys that are lower than `key` is now. */
int table_seek(MDB_cursor *cursor, MDB_val prefix, MDB_val key);

/* The first step alone, without a cursor. */
int table_first(const Tables *tables, Table table, MDB_val prefix, MDB_val key);

/* For a key that need not be there. */
static inline int table_unless_absent(int error)
{
    return error == MDB_NOTFOUND ? 0 : error;
}

#endif
