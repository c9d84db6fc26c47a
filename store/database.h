/*
 * One LMDB file and its transactions. It has no table of readers: the folder's lock keeps other
 * processes out, and the store begins no write while one of its own reads is of an older commit.
 */
#ifndef SPVCACHE_STORE_DATABASE_H
#define SPVCACHE_STORE_DATABASE_H

#include "store/digest.h"
#include "store/errors.h"

typedef enum Table {
    TABLE_META,    /* "format" -> uint32_t and "state" -> FileState; sealed */
    TABLE_INDEX,   /* EntryKey -> IndexValue */
    TABLE_RECORDS, /* a number -> a result or an original */
    TABLE_OWNERS,  /* OwnerKey -> Account; sealed */
    TABLE_COUNT,
} Table;

typedef struct FileState {
    Secret secret;
    uint64_t clock;             /* no time in the file is later */
    uint64_t current_optimizer; /* the version that has nothing left to redo, or 0 */
    uint64_t last_record;       /* no record has a higher number */
} FileState;

typedef struct Database {
    MDB_env *env;
    MDB_dbi tables[TABLE_COUNT];
    int file;
    FileState state; /* as the next commit will write it */
} Database;

typedef struct DatabaseOptions {
    int folder;
    const char *name;
    unsigned flags;    /* for LMDB */
    uint64_t max_size; /* past this a write gets MDB_MAP_FULL */
    bool may_be_short; /* a check has found that the file lacks only unused pages */
    FileState initial; /* for a new file */
} DatabaseOptions;

typedef struct Transaction {
    Database *database;
    MDB_txn *txn;
    uint64_t now;
    size_t record_bytes; /* these three tell how much a commit will write */
    size_t record_removals;
    size_t index_changes;
} Transaction;

/* An object, or a string without its terminator, as LMDB takes it. */
#define VALUE_OF(object) ((MDB_val){sizeof(object), (void *)&(object)})
#define VALUE_OF_TEXT(text) ((MDB_val){sizeof(text) - 1, (text)})

/* Any LMDB file, without a look at its tables. `env` is NULL on failure. */
int database_map(const DatabaseOptions *options, MDB_env **env);

/* Makes the file if it is missing. `database` is NULL on failure. */
int database_open(const DatabaseOptions *options, Database **database);
void database_close(Database *database); /* takes NULL */

uint64_t database_file_size(const Database *database);

int transaction_begin(Database *database, unsigned flags, uint64_t now, Transaction *transaction);
int transaction_commit(Transaction *transaction);
void transaction_abort(Transaction *transaction); /* also takes one that has ended */

/* The bytes of the file that hold something. */
uint64_t transaction_used(const Transaction *transaction);
uint64_t transaction_index_size(const Transaction *transaction);
/* About how many bytes a commit would write. */
uint64_t transaction_size(const Transaction *transaction);

static inline MDB_dbi transaction_table(const Transaction *transaction, Table table)
{
    return transaction->database->tables[table];
}

/*
 * A sealed value ends in a checksum of its key and itself. `object` gets its start and `rest`, if
 * not NULL, what follows. ERROR_BAD_RECORD if it is damaged.
 */
int sealed_get(MDB_txn *txn, MDB_dbi table, MDB_val key, MDB_val object, StoreBytes *rest);
int sealed_put(MDB_txn *txn, MDB_dbi table, MDB_val key, MDB_val object);

#endif
