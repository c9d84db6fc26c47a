/* Keeps each user's counts from one daemon to the next. One file is written at a time. */
#ifndef SPVCACHE_DAEMON_TOTALS_H
#define SPVCACHE_DAEMON_TOTALS_H

#include "daemon/offload.h"
#include "daemon/stats/report.h"
#include "daemon/user.h"

/* `failure` is NULL, or says why the file was not written. */
typedef void SaveCallback(void *data, const char *failure);

/* One writing of a user's file. */
typedef struct Save {
    Task task;
    User *user;
    int folder; /* the cache's */
    Buffer statistics;
    int error;
    SaveCallback *on_saved; /* may be NULL */
    void *data;
} Save;

typedef struct Totals {
    Store *store;
    Offload *offload;
    User **users;
    uv_timer_t timer;
    User *next;       /* in this round of saving */
    int logged_error; /* so that a lasting fault is told once */
    bool saving;      /* `save` is then another thread's */
    Save save;
} Totals;

void totals_init(Totals *totals, Store *store, Offload *offload, User **users);

/* What has changed is saved a few seconds after this. Makes no system call. */
void totals_note_activity(Totals *totals);

/* The user's counts and those of earlier daemons together. The caller frees the body. */
Report totals_report(Totals *totals, User *user);

/* Zeroes the user's counts and saves that. Not while `saving`. The callback may come at once. */
void totals_zero(Totals *totals, User *user, SaveCallback *on_saved, void *data);

/* Saves the rest at once. The store must still be open, and no write under way. */
void totals_close(Totals *totals);

#endif
