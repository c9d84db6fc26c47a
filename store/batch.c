#include "store/batch.h"

int batch_begin(Store *store, Batch *batch)
{
    *batch = (Batch){.store = store};
    return transaction_begin(store->database, 0, state_tick(store), &batch->transaction);
}

/* The loop finds each put in the queue until the very moment that it finds it in the file. */
static void publish(Batch *batch)
{
    Store *store = batch->store;
    struct PutList done = STAILQ_HEAD_INITIALIZER(done);
    pthread_mutex_lock(&store->lock);
    mdb_txn_reset(store->snapshot.txn);
    mdb_txn_renew(store->snapshot.txn); /* if this fails, so does the next write */
    store->index_size = transaction_index_size(&store->snapshot);
    tree_free(&store->evicted);
    for (; batch->puts > 0; batch->puts--) {
        Put *put = put_queue_take_first(&store->queue);
        if (put->refusal) {
            state_drop_put(store, put->entry.key.owner, put->use, put->refusal == ERROR_NO_ROOM);
        } else {
            store->totals.problem[0] = '\0';
        }
        STAILQ_INSERT_TAIL(&done, put, next);
    }
    pthread_mutex_unlock(&store->lock);
    batch->last_put = NULL;
    for (Put *put; (put = STAILQ_FIRST(&done));) {
        STAILQ_REMOVE_HEAD(&done, next);
        put_destroy(put);
    }
}

int batch_end(Batch *batch, int error)
{
    Transaction *transaction = &batch->transaction;
    if (!error && transaction->index_changes > 0) {
        transaction->now = state_tick(batch->store);
        error = transaction_commit(transaction);
        batch->commits++;
    }
    transaction_abort(transaction);
    if (!error) {
        publish(batch);
    }
    return error;
}

int batch_commit(Batch *batch)
{
    Store *store = batch->store;
    int error = batch_end(batch, 0);
    return error ? error
                 : transaction_begin(store->database, 0, state_tick(store), &batch->transaction);
}

int batch_commit_if_large(Batch *batch)
{
    bool large = transaction_size(&batch->transaction) >= state_commit_size(batch->store);
    return large ? batch_commit(batch) : 0;
}

static int save_touch(Batch *batch, const Touch *touch)
{
    int error = touch->damaged ? entries_drop_damaged(&batch->transaction, &touch->key) : 0;
    error = error ? error : entries_touch(&batch->transaction, &touch->key, touch->use);
    return error ? error : batch_commit_if_large(batch);
}

int batch_save_touches(Batch *batch)
{
    Store *store = batch->store;
    pthread_mutex_lock(&store->lock);
    Touches touches = store->touches;
    store->touches = (Touches){0};
    pthread_mutex_unlock(&store->lock);
    if (!touches.items) {
        return 0;
    }
    touches_sort(&touches);
    int error = 0;
    for (size_t i = 0; !error && i < touches_count(&touches); i++) {
        error = save_touch(batch, &touches.items[i]);
    }
    error = error ? error : batch_commit(batch);
    touches_free(&touches);
    if (error) {
        state_lose_for_all(store); /* what a warm-up has found is not guarded */
    }
    return error;
}
