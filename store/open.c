/* Opening and closing the store. */
#include "store/storage.h"
#include "store/writer.h"

#include <stdio.h>
#include <sys/random.h>

static Store *create_store(const StoreConfig *config)
{
    Store *store = calloc(1, sizeof *store);
    if (!store || getrandom(&store->secret, sizeof store->secret, 0) != sizeof store->secret) {
        free(store);
        return NULL;
    }
    store->config = *config;
    store->max_size = config->max_size;
    store->folder.fd = -1;
    deny_list_init(&store->deny_list, config->state_directory);
    put_queue_init(&store->queue);
    digest_set_secret(&store->tickets, &store->secret);
    pthread_mutex_init(&store->lock, NULL);
    pthread_cond_init(&store->work, NULL);
    pthread_cond_init(&store->turn_free, NULL);
    /* xxHash picks its vector level at the first long input. Let that be before threads race. */
    digest_checksum(store, sizeof *store);
    return store;
}

static void destroy_store(Store *store)
{
    storage_close(store);
    deny_list_close(&store->deny_list);
    store_trim(store);
    packer_free(&store->packer);
    put_memory_trim(&store->packed_puts);
    touches_free(&store->touches);
    tree_free(&store->losses);
    pthread_cond_destroy(&store->work);
    pthread_cond_destroy(&store->turn_free);
    pthread_mutex_destroy(&store->lock);
    free(store);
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
                 too_small ? "the cache needs a size of at least 1 MiB" : strerror(errno));
        return STORE_FAILED;
    }
    storage_open(store, message);
    if (store->open_error) {
        memcpy(message, store->totals.problem, STORE_MESSAGE_SIZE);
    } else if (store->deny_list.read_error && !message[0]) {
        deny_list_describe(&store->deny_list, config->directory, store->deny_list.read_error,
                           message);
    }
    int error = store->open_error == ERROR_IN_USE ? ERROR_IN_USE : writer_start(store);
    if (error) {
        storage_describe(store, error, message);
        destroy_store(store);
        return error == ERROR_IN_USE ? STORE_IN_USE : STORE_FAILED;
    }
    *opened = store;
    return STORE_OPENED;
}

void store_close(Store *store)
{
    if (store) {
        writer_stop(store);
        destroy_store(store);
    }
}
