/* Opening and closing the store. */
#include "store/store.h"

#include "store/denial_files.h"
#include "store/digest.h"
#include "store/guard.h"
#include "store/shared.h"

#include <stdio.h>
#include <stdlib.h>

static Store *create_store(const StoreConfig *config)
{
    Store *store = calloc(1, sizeof *store);
    if (!store) {
        return NULL;
    }
    store->optimizer_version = config->optimizer_version;
    store->denial_folder.parent = -1;
    pending_init(&store->pending);
    STAILQ_INIT(&store->commands);

    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(&store->work, &monotonic);
    pthread_condattr_destroy(&monotonic);
    pthread_cond_init(&store->progress, NULL);
    pthread_mutex_init(&store->lock, NULL);
    /* xxHash picks its vector level at the first long input. Let that be before threads race. */
    digest_extend(0, store, sizeof *store);
    return store;
}

static void destroy_store(Store *store)
{
    guard_set(GUARD_INSIDE);
    snapshot_close(&store->snapshot);
    database_close(&store->database);
    guard_set(GUARD_OUTSIDE);
    database_unlock(&store->database);
    denial_folder_close(&store->denial_folder);
    touches_free(&store->doomed);
    losses_free(&store->losses);
    free(store->denials.items);
    pthread_cond_destroy(&store->work);
    pthread_cond_destroy(&store->progress);
    pthread_mutex_destroy(&store->lock);
    free(store);
}

/* `error` is that of locking the folder. */
static void load_denials(Store *store, int error, char message[STORE_MESSAGE_SIZE])
{
    DenialFolder *folder = &store->denial_folder;
    denial_folder_open(folder, &store->database, false);
    store->denials_error =
        error && folder->parent < 0 ? error : denial_files_load(folder->parent, &store->denials);
    if (store->denials_error && !message[0]) {
        denial_folder_describe(folder, &store->database, store->denials_error, message);
    }
}

StoreOpenStatus store_open(const StoreConfig *config, Store **opened,
                           char message[STORE_MESSAGE_SIZE])
{
    *opened = NULL;
    message[0] = '\0';
    bool too_small = config->max_size < STORE_MIN_SIZE;
    Store *store = too_small ? NULL : create_store(config);
    if (!store) {
        snprintf(message, STORE_MESSAGE_SIZE, "%s",
                 too_small ? "the cache needs a size of at least 1 MiB" : "out of memory");
        return STORE_FAILED;
    }
    int error = database_lock(&store->database, config);
    if (error != DATABASE_IN_USE) {
        writer_set_problem(store, error);
        if (!error) {
            guard_set(GUARD_INSIDE);
            writer_open_file(store, message);
            guard_set(GUARD_OUTSIDE);
        }
        if (!store->database.env) {
            memcpy(message, store->totals.problem, STORE_MESSAGE_SIZE);
        }
        load_denials(store, error, message);
        losses_add_for_all(&store->losses, database_tick(&store->database));
        error = writer_start(store);
    }
    if (error) {
        database_describe(&store->database, error, "", message);
        destroy_store(store);
        return error == DATABASE_IN_USE ? STORE_IN_USE : STORE_FAILED;
    }
    *opened = store;
    return STORE_OPENED;
}

void store_close(Store *store)
{
    if (!store) {
        return;
    }
    store_release(store);
    pthread_mutex_lock(&store->lock);
    store->closing = true;
    store->awaited = true;
    pthread_cond_signal(&store->work);
    pthread_mutex_unlock(&store->lock);
    pthread_join(store->writer, NULL);
    destroy_store(store);
}
