/* What the daemon counts for each uid that has connected since it started. */
#ifndef SPVCACHE_DAEMON_USER_H
#define SPVCACHE_DAEMON_USER_H

#include <stdint.h>

typedef enum Counter {
    COUNTER_HITS,
    COUNTER_MISSES,
    COUNTER_SHARED, /* misses that joined another request's job */
    COUNTER_UNKNOWN_TICKETS,
    COUNTER_OPTIMIZED, /* this and the next three count jobs, by how they ended */
    COUNTER_UNCHANGED,
    COUNTER_INVALID,
    COUNTER_FALLBACKS,
    COUNTER_REUSED, /* jobs whose worker held their module already */
    COUNTER_WORKERS_LOST,
    COUNTER_COUNT,
} Counter;

typedef struct User {
    struct User *next;
    uint32_t uid;
    uint64_t counters[COUNTER_COUNT];
} User;

/* Adds the user to the list if it is not there. NULL without memory. */
User *user_find(User **list, uint32_t uid);
void user_free_all(User *list);

#endif
