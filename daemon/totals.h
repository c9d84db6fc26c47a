/* Keeps each user's counts from one daemon to the next, and zeroes them. */
#ifndef SPVCACHE_DAEMON_TOTALS_H
#define SPVCACHE_DAEMON_TOTALS_H

#include "daemon/connection.h"

/* One file is written at a time, off the loop. */
typedef struct Totals {
    uv_timer_t timer;
    int folder;       /* the cache's, or -1 while the store cannot use it */
    User *next;       /* in this round of saving */
    int logged_error; /* so that a lasting fault is told once */
    bool saving;      /* the rest is then another thread's */
    uv_work_t work;
    User *user;
    Buffer statistics;
    Waiter *waiter; /* of the request to zero that this write is for, if any */
    int error;
} Totals;

/* Once the store is open. */
void totals_init(Server *server);

/* What has changed is saved a few seconds after this. Makes no system call. */
void totals_note_activity(Server *server);

void totals_send(Connection *connection, uint32_t id);

/* False, with nothing done, if it has to wait for a write to end. */
bool totals_zero(Connection *connection, uint32_t id);

/* Saves the rest at once. The store must still be open, and no write under way. */
void totals_close(Server *server);

#endif
