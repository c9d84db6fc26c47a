/* There is no lock, so no thread waits for another and fork() finds nothing held. */
#include "clients/embed/context.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { MOST_IDLE = 64 };

struct SpvcacheOptContext {
    _Atomic(Optimizer *) idle[MOST_IDLE];
};

SpvcacheOptContext *spvcache_opt_open(void)
{
    int saved_errno = errno;
    SpvcacheOptContext *context = calloc(1, sizeof *context);
    errno = saved_errno;
    return context;
}

void spvcache_opt_close(SpvcacheOptContext *context)
{
    for (size_t i = 0; context && i < MOST_IDLE; i++)
        optimizer_destroy(context->idle[i]);
    free(context);
}

Optimizer *context_borrow(SpvcacheOptContext *context)
{
    for (size_t i = 0; context && i < MOST_IDLE; i++) {
        Optimizer *optimizer = atomic_exchange(&context->idle[i], NULL);
        if (optimizer)
            return optimizer;
    }
    return optimizer_create();
}

void context_give_back(SpvcacheOptContext *context, Optimizer *optimizer)
{
    for (size_t i = 0; context && i < MOST_IDLE; i++) {
        Optimizer *vacant = NULL;
        if (atomic_compare_exchange_strong(&context->idle[i], &vacant, optimizer))
            return;
    }
    optimizer_destroy(optimizer);
}
