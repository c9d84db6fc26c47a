/* What a call into the library must leave as it found it. */
#ifndef SPVCACHE_LIB_HOST_H
#define SPVCACHE_LIB_HOST_H

#include <errno.h>
#include <pthread.h>

typedef struct HostState {
    int error;
    int cancel_state;
} HostState;

/* A thread cancelled in mid-call would leak its connection. It is at its next chance instead. */
static inline HostState host_save(void)
{
    HostState state = {.error = errno};
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state.cancel_state);
    return state;
}

static inline void host_restore(HostState state)
{
    pthread_setcancelstate(state.cancel_state, NULL);
    errno = state.error;
}

#endif
