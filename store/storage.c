#include "store/storage.h"

#include "store/cap.h"
#include "store/check.h"
#include "store/rebuild.h"

#include <unistd.h>

enum {
    QUICKLY_CHECKED = 16 << 20, /* a file of this size takes some 10 ms */
    ROOM_TO_SHRINK = 64 << 20,
};

void storage_describe(const Store *store, int error, char message[STORE_MESSAGE_SIZE])
{
    error_describe(error, store->config.directory, CACHE_FILE, "", message);
}

void storage_set_problem(Store *store, int error)
{
    pthread_mutex_lock(&store->lock);
    store->totals.problem[0] = '\0';
    if (error) {
        error_describe(error, store->config.directory, CACHE_FILE, "; nothing is being stored",
                       store->totals.problem);
    }
    pthread_mutex_unlock(&store->lock);
}

static void count_damage(Store *store, size_t count)
{
    pthread_mutex_lock(&store->lock);
    store->totals.damaged += count;
    pthread_mutex_unlock(&store->lock);
    if (count > 0) {
        state_lose_for_all(store);
    }
}

/* ---- What the loop reads from ---- */

/* Takes the database that the snapshot is of, which may be none, and closes the one before. */
static void use_snapshot(Store *store, Transaction snapshot)
{
    Transaction before = store->snapshot;
    pthread_mutex_lock(&store->lock);
    store->snapshot = snapshot;
    store->database = snapshot.database;
    store->file_is_gone = false;
    if (store->database) {
        store->index_size = transaction_index_size(&snapshot);
        store->secret = store->database->state.secret;
        digest_set_secret(&store->tickets, &store->secret);
    }
    tree_free(&store->evicted);
    pthread_mutex_unlock(&store->lock);
    transaction_abort(&before);
    database_close(before.database);
}

static void use_old_file(Store *store, Format1 *file)
{
    Format1 *before = store->old_file;
    pthread_mutex_lock(&store->lock);
    store->old_file = file;
    pthread_mutex_unlock(&store->lock);
    store->migrated_to = (Format1Position){0};
    format1_close(before);
}

static void use_folder(Store *store, Folder folder)
{
    Folder before = store->folder;
    pthread_mutex_lock(&store->lock);
    store->folder = folder;
    pthread_mutex_unlock(&store->lock);
    if (before.fd >= 0 && !before.read_only) {
        folder_remove(&before, IN_USE_MARK);
    }
    folder_close(&before);
}

/* ---- Opening ---- */

static DatabaseOptions options_for(Store *store, const char *name)
{
    uint64_t limit = state_file_limit(store);
    uint64_t size = folder_plausible_size(&store->folder, CACHE_FILE);
    return (DatabaseOptions){
        .folder = store->folder.fd,
        .name = name,
        .flags = store->folder.read_only ? MDB_RDONLY : 0,
        /* A file from a higher cap must first be emptied, and deleting also takes pages. */
        .max_size = size > limit ? size + ROOM_TO_SHRINK : limit,
        .initial = {.secret = store->secret,
                    .clock = state_tick(store),
                    .current_optimizer = store->config.optimizer_version},
    };
}

/* Damage to the file's head can pass for a lack of memory, which would not spare a new file. */
static bool only_this_file_fails(Store *store, const DatabaseOptions *options)
{
    DatabaseOptions other = *options;
    other.name = NEW_FILE;
    MDB_env *env;
    bool maps = database_map(&other, &env) == 0;
    mdb_env_close(env);
    folder_remove(&store->folder, NEW_FILE);
    if (!maps) {
        return false;
    }
    int error = database_map(options, &env);
    mdb_env_close(env);
    return error == ENOMEM || error == EINVAL;
}

static int open_database(Store *store, Database **database)
{
    DatabaseOptions options = options_for(store, CACHE_FILE);
    int error = database_open(&options, database);
    if (error == ERROR_SHORT && check_file(&store->folder, CACHE_FILE) == 0) {
        options.may_be_short = true;
        error = database_open(&options, database);
    }
    bool suspect = (error == ENOMEM || error == EINVAL) && !store->folder.read_only;
    return suspect && only_this_file_fails(store, &options) ? MDB_CORRUPTED : error;
}

static int set_aside(Store *store, const char *name, int cause, char warning[STORE_MESSAGE_SIZE])
{
    if (warning) {
        error_describe(cause, store->config.directory, name, "; set aside, starting empty",
                       warning);
    }
    count_damage(store, 1);
    return folder_rename(&store->folder, name, DAMAGED_FILE);
}

/* A file that is damaged or of format 1 makes way for a new one. */
static int open_or_replace(Store *store, Database **database, char warning[STORE_MESSAGE_SIZE])
{
    const Folder *folder = &store->folder;
    int error = open_database(store, database);
    if (folder->read_only || (error != ERROR_OLDER_FORMAT && !error_is_damage(error))) {
        return error;
    }
    if (error == ERROR_OLDER_FORMAT) {
        folder_remove(folder, CACHE_FILE "-lock");
        error = folder_rename(folder, CACHE_FILE, FORMAT1_FILE);
    } else {
        error = set_aside(store, CACHE_FILE, error, warning);
    }
    return error ? error : open_database(store, database);
}

static int open_old_file(Store *store, char warning[STORE_MESSAGE_SIZE])
{
    Format1 *file = NULL;
    bool exists = !store->folder.read_only && folder_has(&store->folder, FORMAT1_FILE);
    int error = exists ? format1_open(&store->folder, &file) : 0;
    use_old_file(store, file);
    return error_is_damage(error) ? set_aside(store, FORMAT1_FILE, error, warning) : error;
}

static int open_files(Store *store, char warning[STORE_MESSAGE_SIZE])
{
    Database *database;
    Transaction snapshot = {0};
    int error = open_or_replace(store, &database, warning);
    error = error ? error : open_old_file(store, warning);
    error = error ? error : transaction_begin(database, MDB_RDONLY, 0, &snapshot);
    if (error) {
        database_close(database);
        return error;
    }
    FileState *state = &database->state;
    if (state->clock > state_tick(store)) {
        store->clock = state->clock;
    }
    if (store->old_file || state->current_optimizer != store->config.optimizer_version) {
        state->current_optimizer = 0;
    }
    store->outdated = state->current_optimizer == 0 && !store->folder.read_only;
    store->too_large = database_file_size(database) > state_file_limit(store);
    use_snapshot(store, snapshot);
    return store->folder.read_only ? ERROR_READ_ONLY : 0;
}

/* True if it has set one aside. */
static bool check_files(Store *store, char warning[STORE_MESSAGE_SIZE])
{
    static const char *const names[] = {FORMAT1_FILE, CACHE_FILE};
    bool any = false;
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        if (check_file(&store->folder, names[i]) == MDB_CORRUPTED) {
            any |= set_aside(store, names[i], MDB_CORRUPTED, warning) == 0;
        }
    }
    folder_remove(&store->folder, UNCHECKED_MARK);
    store->unchecked = false;
    return any;
}

static int lock_folder(Store *store, char warning[STORE_MESSAGE_SIZE])
{
    Folder folder;
    int error = folder_lock(store->config.directory, &folder);
    use_folder(store, folder);
    store->unchecked = false;
    if (error || folder.read_only) {
        return error;
    }
    folder_remove(&folder, NEW_FILE); /* left by a kill, if it is there */
    uint64_t size = folder_file_size(&folder, CACHE_FILE);
    store->max_size = cap_choose(folder.fd, &store->config, size);
    store->died_writing = folder_has(&folder, WRITING_MARK);
    bool died_twice = folder_has(&folder, UNCHECKED_MARK);
    store->unchecked = died_twice || folder_rename(&folder, IN_USE_MARK, UNCHECKED_MARK) == 0;
    folder_mark(&folder, IN_USE_MARK);
    bool is_quick = size + folder_file_size(&folder, FORMAT1_FILE) <= QUICKLY_CHECKED;
    if (died_twice || (store->unchecked && is_quick)) {
        check_files(store, warning);
    }
    return 0;
}

void storage_open(Store *store, char warning[STORE_MESSAGE_SIZE])
{
    bool locked = store->folder.fd >= 0 && !folder_is_gone(&store->folder, store->config.directory);
    int error = locked ? 0 : lock_folder(store, warning);
    Database *before = store->database;
    error = error ? error : open_files(store, warning);
    if (store->database == before) {
        use_snapshot(store, (Transaction){0});
        use_old_file(store, NULL);
    }
    store->open_error = error;
    storage_set_problem(store, error);
    if (error != ERROR_IN_USE) {
        deny_list_open(&store->deny_list, &store->folder, false);
    }
    state_lose_for_all(store);
}

void storage_close(Store *store)
{
    use_snapshot(store, (Transaction){0});
    use_old_file(store, NULL);
    use_folder(store, (Folder){.fd = -1});
}

/* ---- Replacing ---- */

void storage_check(Store *store)
{
    if (check_files(store, NULL)) {
        storage_open(store, NULL);
    }
}

void storage_set_aside(Store *store)
{
    set_aside(store, CACHE_FILE, MDB_CORRUPTED, NULL);
    storage_open(store, NULL);
}

int storage_discard(Store *store)
{
    int error = folder_remove(&store->folder, CACHE_FILE);
    if (!error) {
        use_snapshot(store, (Transaction){0}); /* which frees the disk for the new file */
        storage_open(store, NULL);
    }
    return error;
}

static int write_copy(Store *store, Array unwanted, size_t *damaged, Database **copy)
{
    DatabaseOptions options = options_for(store, NEW_FILE);
    options.flags = MDB_NOSYNC; /* nobody uses it before it is whole */
    options.initial = store->database->state;
    Transaction from;
    int error = transaction_begin(store->database, MDB_RDONLY, state_tick(store), &from);
    error = error ? error : database_open(&options, copy);
    error = error ? error : rebuild_copy(&from, *copy, unwanted, damaged);
    error = error ? error : mdb_env_sync((*copy)->env, true);
    error = error ? error : mdb_env_set_flags((*copy)->env, MDB_NOSYNC, false);
    transaction_abort(&from);
    /* What a sound file holds fits in another. */
    return error == MDB_MAP_FULL ? MDB_CORRUPTED : error;
}

int storage_rebuild(Store *store, const Array *unwanted)
{
    size_t damaged = 0;
    Database *copy = NULL;
    Transaction snapshot = {0};
    int error = folder_remove(&store->folder, NEW_FILE);
    error = error ? error : write_copy(store, *unwanted, &damaged, &copy);
    error = error ? error : transaction_begin(copy, MDB_RDONLY, 0, &snapshot);
    error = error ? error : folder_rename(&store->folder, NEW_FILE, CACHE_FILE);
    if (error) {
        transaction_abort(&snapshot);
        database_close(copy);
        folder_remove(&store->folder, NEW_FILE);
        return error;
    }
    use_snapshot(store, snapshot);
    count_damage(store, damaged);
    return errno_of(fsync(store->folder.fd));
}

int storage_remove_old_file(Store *store)
{
    int error = folder_remove(&store->folder, FORMAT1_FILE);
    if (!error) {
        use_old_file(store, NULL);
    }
    return error;
}
