#include "store/database.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    FORMAT_VERSION = 2,
    MOST_UNWRITTEN = 64 << 20, /* bytes of free pages that a sound file may lack */
    MOST_TABLES = 16,          /* of any format */
    MAP_UNIT = 64 << 10,       /* a map's size must be a multiple of the system's page size */
};

static const char *const table_names[TABLE_COUNT] = {"meta", "index", "records", "owners"};

static uint64_t seal(MDB_val key, const void *value, size_t size)
{
    return digest_extend(digest_checksum(key.mv_data, key.mv_size), value, size);
}

int sealed_get(MDB_txn *txn, MDB_dbi table, MDB_val key, MDB_val object, StoreBytes *rest)
{
    MDB_val value;
    int error = mdb_get(txn, table, &key, &value);
    if (error) {
        return error;
    }
    uint64_t checksum;
    if (value.mv_size < object.mv_size + sizeof checksum) {
        return ERROR_BAD_RECORD;
    }
    const uint8_t *bytes = value.mv_data;
    size_t size = value.mv_size - sizeof checksum;
    memcpy(&checksum, bytes + size, sizeof checksum);
    if (checksum != seal(key, bytes, size)) {
        return ERROR_BAD_RECORD;
    }
    memcpy(object.mv_data, bytes, object.mv_size);
    if (rest) {
        *rest = (StoreBytes){bytes + object.mv_size, size - object.mv_size};
    }
    return 0;
}

int sealed_put(MDB_txn *txn, MDB_dbi table, MDB_val key, MDB_val object)
{
    uint64_t checksum = seal(key, object.mv_data, object.mv_size);
    MDB_val value = {object.mv_size + sizeof checksum, NULL};
    int error = mdb_put(txn, table, &key, &value, MDB_RESERVE);
    if (!error) {
        memcpy(mempcpy(value.mv_data, object.mv_data, object.mv_size), &checksum, sizeof checksum);
    }
    return error;
}

/* ---- Opening ---- */

int database_map(const DatabaseOptions *options, MDB_env **env)
{
    /* Through the descriptor, since another folder may have taken the name of the one we locked. */
    char path[64];
    snprintf(path, sizeof path, "/proc/self/fd/%d/%s", options->folder, options->name);
    *env = NULL;
    int file;
    int error = options->max_size > SIZE_MAX / 2 ? ENOMEM : mdb_env_create(env);
    error = error ? error : mdb_env_set_maxdbs(*env, MOST_TABLES);
    error = error ? error : mdb_env_set_mapsize(*env, options->max_size / MAP_UNIT * MAP_UNIT);
    error = error ? error
                  : mdb_env_open(*env, path, options->flags | MDB_NOSUBDIR | MDB_NOLOCK | MDB_NOTLS,
                                 0600);
    error = error ? error : mdb_env_get_fd(*env, &file);
    error = error ? error : errno_of(fcntl(file, F_SETFD, FD_CLOEXEC));
    if (error && *env) {
        mdb_env_close(*env);
        *env = NULL;
    }
    return error;
}

/* Reading past the end would kill the process. A sound file can be short too, if its last pages
 * were taken and freed by one transaction. */
static int check_length(const Database *database, const DatabaseOptions *options)
{
    MDB_envinfo info;
    MDB_stat pages;
    struct stat status;
    int error = mdb_env_info(database->env, &info);
    error = error ? error : mdb_env_stat(database->env, &pages);
    error = error ? error : errno_of(fstat(database->file, &status));
    if (error || info.me_last_pgno < (uint64_t)status.st_size / pages.ms_psize) {
        return error;
    }
    if (!options->may_be_short ||
        info.me_last_pgno > ((uint64_t)status.st_size + MOST_UNWRITTEN) / pages.ms_psize) {
        return ERROR_SHORT;
    }
    off_t length = (off_t)(info.me_last_pgno + 1) * pages.ms_psize;
    return options->flags & MDB_RDONLY ? 0 : errno_of(ftruncate(database->file, length));
}

static int open_tables(Transaction *transaction, Table count, unsigned flags)
{
    int error = 0;
    for (Table table = 0; table < count && !error; table++) {
        error = mdb_dbi_open(transaction->txn, table_names[table], flags,
                             &transaction->database->tables[table]);
    }
    return error;
}

static int create_tables(Database *database)
{
    uint32_t version = FORMAT_VERSION;
    Transaction transaction;
    int error = transaction_begin(database, 0, database->state.clock, &transaction);
    error = error ? error : open_tables(&transaction, TABLE_COUNT, MDB_CREATE);
    error = error ? error
                  : sealed_put(transaction.txn, database->tables[TABLE_META],
                               VALUE_OF_TEXT("format"), VALUE_OF(version));
    error = error ? error : transaction_commit(&transaction);
    transaction_abort(&transaction);
    return error;
}

/* Every format keeps its version in the same way. */
static int check_format(Transaction *transaction)
{
    int error = open_tables(transaction, TABLE_META + 1, 0);
    if (error) {
        return error == ENOMEM ? error : ERROR_FOREIGN;
    }
    uint32_t version;
    error = sealed_get(transaction->txn, transaction_table(transaction, TABLE_META),
                       VALUE_OF_TEXT("format"), VALUE_OF(version), NULL);
    if (error || version == FORMAT_VERSION) {
        return error;
    }
    return version < FORMAT_VERSION ? ERROR_OLDER_FORMAT : ERROR_NEWER_FORMAT;
}

static int read_tables(Database *database)
{
    Transaction transaction;
    int error = transaction_begin(database, MDB_RDONLY, 0, &transaction);
    error = error ? error : check_format(&transaction);
    error = error ? error : open_tables(&transaction, TABLE_COUNT, 0);
    error = error ? error
                  : sealed_get(transaction.txn, database->tables[TABLE_META],
                               VALUE_OF_TEXT("state"), VALUE_OF(database->state), NULL);
    if (error) {
        transaction_abort(&transaction);
        return error == ERROR_BAD_RECORD ? MDB_CORRUPTED : error;
    }
    return mdb_txn_commit(transaction.txn); /* which keeps the tables open */
}

int database_open(const DatabaseOptions *options, Database **database)
{
    Database *opened = calloc(1, sizeof *opened);
    MDB_envinfo info;
    int error = opened ? database_map(options, &opened->env) : ENOMEM;
    error = error ? error : mdb_env_get_fd(opened->env, &opened->file);
    error = error ? error : check_length(opened, options);
    error = error ? error : mdb_env_info(opened->env, &info);
    if (!error) {
        opened->state = options->initial;
        error = info.me_last_txnid == 0 ? create_tables(opened) : read_tables(opened);
    }
    if (error) {
        database_close(opened);
    }
    *database = error ? NULL : opened;
    return error;
}

void database_close(Database *database)
{
    if (database && database->env) {
        mdb_env_close(database->env);
    }
    free(database);
}

uint64_t database_file_size(const Database *database)
{
    struct stat status;
    return fstat(database->file, &status) == 0 ? (uint64_t)status.st_size : 0;
}

/* ---- Transactions ---- */

int transaction_begin(Database *database, unsigned flags, uint64_t now, Transaction *transaction)
{
    *transaction = (Transaction){.database = database, .now = now};
    return mdb_txn_begin(database->env, NULL, flags, &transaction->txn);
}

int transaction_commit(Transaction *transaction)
{
    FileState *state = &transaction->database->state;
    state->clock = transaction->now;
    int error = sealed_put(transaction->txn, transaction_table(transaction, TABLE_META),
                           VALUE_OF_TEXT("state"), VALUE_OF(*state));
    if (!error) {
        error = mdb_txn_commit(transaction->txn);
        transaction->txn = NULL;
    }
    transaction_abort(transaction);
    /* LMDB has followed a damaged number: to an offset that no file has, or out of its memory. */
    return error == EINVAL || error == EFAULT ? MDB_CORRUPTED : error;
}

void transaction_abort(Transaction *transaction)
{
    if (transaction->txn) {
        mdb_txn_abort(transaction->txn);
        transaction->txn = NULL;
    }
}

static MDB_stat stat_of(const Transaction *transaction, Table table)
{
    MDB_stat stat = {0};
    mdb_stat(transaction->txn, transaction_table(transaction, table), &stat);
    return stat;
}

uint64_t transaction_used(const Transaction *transaction)
{
    uint64_t used = 0;
    for (Table table = 0; table < TABLE_COUNT; table++) {
        MDB_stat stat = stat_of(transaction, table);
        used += (uint64_t)stat.ms_psize *
                (stat.ms_branch_pages + stat.ms_leaf_pages + stat.ms_overflow_pages);
    }
    return used;
}

uint64_t transaction_index_size(const Transaction *transaction)
{
    MDB_stat index = stat_of(transaction, TABLE_INDEX);
    return (uint64_t)index.ms_leaf_pages * index.ms_psize;
}

/* New records go at the end of their table. Any other change may copy a page of its own. */
uint64_t transaction_size(const Transaction *transaction)
{
    MDB_stat index = stat_of(transaction, TABLE_INDEX);
    size_t changes = transaction->index_changes;
    uint64_t pages = changes < index.ms_leaf_pages ? changes : index.ms_leaf_pages;
    return transaction->record_bytes + (pages + transaction->record_removals) * index.ms_psize;
}
