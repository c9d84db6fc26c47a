/* What the daemon counts for each uid that has connected since it started, by application. */
#ifndef SPVCACHE_DAEMON_USER_H
#define SPVCACHE_DAEMON_USER_H

#include "daemon/buffer.h"
#include "daemon/jobs/queue.h"
#include "protocol/counts.h"

/* It lasts as long as its user. */
typedef struct Application {
    struct Application *next;
    char name[PROTOCOL_MAX_TEXT + 1];
    Counts counts;
} Application;

/* What earlier daemons counted; see stats/totals.h. */
typedef struct SavedTotals {
    enum { SAVED_UNREAD, SAVED_READ, SAVED_NEWER } state;
    Buffer statistics;
    uint64_t checksum;   /* of what the file holds now, or 0 */
    Buffer next;         /* what the save under way writes, if anything */
    int error;           /* of that write */
    const char *failure; /* why the last save did not happen, or NULL */
} SavedTotals;

typedef struct User {
    struct User *next;
    uint32_t uid;
    uint64_t since; /* seconds since 1970, when these counts began */
    SavedTotals saved;
    uint64_t redone;           /* entries of another optimizer */
    Application *applications; /* the latest to ask is first */
    size_t application_count;
    Application others; /* those that gave no name, or came when the list was full */
    Share shares[PROTOCOL_PRIORITY_COUNT]; /* of each pool's queue */
    size_t connections;
    size_t buffered_bytes;
    size_t pending_replies;
} User;

/* Adds a new user at the front of the list, for good. NULL without memory. */
User *user_find(User **list, uint32_t uid);
/* True for root as well. */
bool user_runs_the_daemon(const User *user);

/* Never NULL. The name, of at most PROTOCOL_MAX_TEXT bytes, ends at a zero byte if it has one. */
Application *user_application(User *user, ProtocolBytes name);

Counts user_sum_of_counts(const User *user);
/* Forgets the saved totals too. */
void user_zero(User *user);

#endif
