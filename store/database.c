/* The LMDB file: opening, checking and committing, and the clock that it keeps. */
#include "store/database.h"

#include "store/cap.h"
#include "store/database_folder.h"
#include "store/guard.h"
#include "store/pages.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static const char *const table_names[TABLE_COUNT] = {
    [TABLE_META] = "meta",       [TABLE_HASHES] = "hashes", [TABLE_ORIGINALS] = "originals",
    [TABLE_RESULTS] = "results", [TABLE_CHUNKS] = "chunks", [TABLE_LOOSE] = "loose",
    [TABLE_USES] = "uses",       [TABLE_AGES] = "ages",     [TABLE_OWNERS] = "owners",
};

static int map_file(Database *database)
{
    /* Eviction keeps the file to the cap. The map is wider, because deleting also takes pages. */
    uint64_t size = database_file_size(database);
    const StoreConfig *config = &database->config;
    CapRequest request = {config->max_size, config->keeps_higher_cap, config->configured_size};
    database->max_size = cap_choose(database->folder, request, size);
    size = size > database->max_size ? size : database->max_size;
    if (size > SIZE_MAX / 2) {
        return ENOMEM;
    }
    database->map_size = (size + size / 4 + (64 << 20)) & ~(size_t)0xfffff;

    MDB_stat stat;
    int error = database_renew_reader_table(database);
    error = error ? error : mdb_env_create(&database->env);
    error = error ? error : mdb_env_set_maxdbs(database->env, TABLE_COUNT);
    error = error ? error : mdb_env_set_mapsize(database->env, database->map_size);
    error = error ? error
                  : mdb_env_open(database->env, database->path,
                                 MDB_NOSUBDIR | MDB_NOTLS | MDB_NOMETASYNC, 0600);
    error = error ? error : mdb_env_get_fd(database->env, &database->file);
    error = error ? error : errno_of(fcntl(database->file, F_SETFD, FD_CLOEXEC));
    error = error ? error : mdb_env_stat(database->env, &stat);
    if (error) {
        return database_error_is_damage(error) ? error : pages_explain_refusal(database, error);
    }
    database->page_size = stat.ms_psize;
    return pages_check_length(database);
}

static int open_tables(Tables *tables, unsigned flags)
{
    int error = 0;
    for (int table = 0; table < TABLE_COUNT && !error; table++) {
        error = mdb_dbi_open(tables->txn, table_names[table], flags, &tables->handles[table]);
    }
    return error;
}

static int create_tables(Tables *tables)
{
    uint32_t version = FORMAT_VERSION;
    int error = open_tables(tables, MDB_CREATE);
    return error ? error
                 : table_put(tables, TABLE_META, FORMAT_NAME(FORMAT_VERSION_KEY),
                             FORMAT_VAL(version));
}

static uint64_t wall_time(void)
{
    struct timespec time;
    clock_gettime(CLOCK_REALTIME, &time);
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

/*
 * While the time is behind the clock, ticks only count up, and a killed daemon has given tickets
 * past the stored value. Leap over those: by a second, and by an amount that differs for each
 * start, since that daemon may have leapt from the same value.
 */
static void resume_clock(Database *database, uint64_t stored)
{
    uint64_t now = wall_time();
    if (stored > database->clock) {
        database->clock = stored < now ? stored : stored + 1000000000 + now % (UINT64_C(1) << 35);
    }
}

uint64_t database_tick(Database *database)
{
    uint64_t now = wall_time();
    uint64_t last = database->clock;
    uint64_t next;
    do {
        next = now > last ? now : last + 1;
    } while (!atomic_compare_exchange_weak(&database->clock, &last, next));
    return next;
}

static int check_tables(Database *database, Tables *tables)
{
    int error = mdb_dbi_open(tables->txn, table_names[TABLE_META], 0, &tables->handles[TABLE_META]);
    if (error) {
        return error == ENOMEM ? error : DATABASE_FOREIGN;
    }
    uint32_t version = 0;
    error =
        table_get(tables, TABLE_META, FORMAT_NAME(FORMAT_VERSION_KEY), FORMAT_VAL(version), NULL);
    if (!error && version > FORMAT_VERSION) {
        return DATABASE_NEWER;
    }
    uint64_t clock = 0;
    error = error ? error : open_tables(tables, 0);
    error = error ? error : pages_check_counts(database, tables);
    error = error ? error
                  : table_get(tables, TABLE_META, FORMAT_NAME(FORMAT_CLOCK_KEY), FORMAT_VAL(clock),
                              NULL);
    resume_clock(database, clock);
    CurrentRecord current;
    database->outdated = !error && (table_get(tables, TABLE_META, FORMAT_NAME(FORMAT_CURRENT_KEY),
                                              FORMAT_VAL(current), NULL) ||
                                    current.optimizer_version != database->optimizer_version ||
                                    current.clock != clock);
    return error;
}

static int prepare_tables(Database *database)
{
    Tables *tables = &database->tables;
    MDB_stat stat;
    int error = mdb_env_stat(database->env, &stat);
    bool is_new = !error && stat.ms_entries == 0;
    error =
        error ? error : mdb_txn_begin(database->env, NULL, is_new ? 0 : MDB_RDONLY, &tables->txn);
    if (error) {
        return error;
    }
    error = is_new ? create_tables(tables) : check_tables(database, tables);
    if (error) {
        mdb_txn_abort(tables->txn);
    } else {
        error = is_new ? database_commit(database, tables) : mdb_txn_commit(tables->txn);
    }
    tables->txn = NULL;
    return error;
}

int database_open(Database *database)
{
    if (database_folder_is_gone(database)) {
        return DATABASE_DELETED;
    }
    if (database_unmark_crashed(database)) {
        database->after_crash = true;
        return DATABASE_CRASHED;
    }
    guard_cover(database);
    database->synced = false;
    database->outdated = false;
    int error = map_file(database);
    error = error ? error : prepare_tables(database);
    if (error) {
        database_close(database);
    }
    database->after_crash = false;
    return error;
}

void database_close(Database *database)
{
    if (database->env) {
        mdb_env_close(database->env);
        database->env = NULL;
    }
    guard_cover(NULL);
}

int database_commit(Database *database, Tables *tables)
{
    database->synced = false;
    uint64_t clock = database->clock;
    int error = table_put(tables, TABLE_META, FORMAT_NAME(FORMAT_CLOCK_KEY), FORMAT_VAL(clock));
    if (!error && !database->outdated) {
        CurrentRecord current = {database->optimizer_version, clock};
        error = table_put(tables, TABLE_META, FORMAT_NAME(FORMAT_CURRENT_KEY), FORMAT_VAL(current));
    }
    if (error) {
        mdb_txn_abort(tables->txn);
    } else {
        error = mdb_txn_commit(tables->txn);
    }
    tables->txn = NULL;
    struct stat status;
    if (error || fstat(database->file, &status) < 0) {
        return error;
    }
    if ((uint64_t)status.st_size > database->map_size) {
        return MDB_CORRUPTED; /* a page was written under a damaged number */
    }
    /* LMDB does not write pages that one transaction both took and freed. If they were the last,
     * a sound file would look cut short. */
    if ((uint64_t)status.st_size < pages_expected_size(database)) {
        error = errno_of(ftruncate(database->file, (off_t)pages_expected_size(database)));
    }
    return error;
}

int database_sync(Database *database)
{
    int error = database->synced ? 0 : mdb_env_sync(database->env, 1);
    database->synced = !error;
    return error;
}
