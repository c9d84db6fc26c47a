/* Has the writer do something, and waits for that. */
#include "store/shared.h"

bool store_run_command(Store *store, Command *command)
{
    pthread_mutex_lock(&store->lock);
    STAILQ_INSERT_TAIL(&store->commands, command, queue);
    store->awaited = true;
    pthread_cond_signal(&store->work);
    while (!command->done) {
        pthread_cond_wait(&store->progress, &store->lock);
    }
    pthread_mutex_unlock(&store->lock);
    return command->succeeded;
}

void store_copy_problem(Store *store, char message[STORE_MESSAGE_SIZE])
{
    pthread_mutex_lock(&store->lock);
    while (store->replacing) {
        pthread_cond_wait(&store->progress, &store->lock);
    }
    memcpy(message, store->totals.problem, STORE_MESSAGE_SIZE);
    pthread_mutex_unlock(&store->lock);
}

bool store_flush(Store *store)
{
    return store_run_command(store, &(Command){0});
}

bool store_clear(Store *store, uint32_t owner, uint64_t *removed)
{
    Command command = {.clear = true, .owner = owner};
    *removed = store_run_command(store, &command) ? command.removed : 0;
    return command.succeeded;
}
