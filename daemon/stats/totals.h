/* Keeps each user's counts from one daemon to the next. One save is under way at a time. */
#ifndef SPVCACHE_DAEMON_TOTALS_H
#define SPVCACHE_DAEMON_TOTALS_H

#include "daemon/offload.h"
#include "daemon/stats/report.h"
#include "daemon/user.h"

typedef struct Totals {
    Store *store;
    Offload *offload;
    User **users;
    uv_timer_t timer;
    int logged_error; /* so that a lasting fault is told once */
    bool saving;      /* the rest, and the users' `saved.next`, are then another thread's */
    Task task;
    User *first; /* of the list when the save began */
    int folder;  /* the cache's */
} Totals;

void totals_init(Totals *totals, Store *store, Offload *offload, User **users);

/* What has changed is saved a few seconds after this. Makes no system call. */
void totals_note_activity(Totals *totals);

/* The user's counts and those of earlier daemons together. The caller frees it. */
Buffer totals_report(Totals *totals, User *user);

/* Zeroes the user's counts and starts a save, which sets `saved.failure`. Not while `saving`. */
void totals_zero(Totals *totals, User *user);

/* Saves the rest at once. The store must still be open, and no write under way. */
void totals_close(Totals *totals);

#endif
