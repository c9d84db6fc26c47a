/*
 * A pool's jobs, in the order that starves nobody: users take turns, and so do the connections of
 * each user. It also shares out the memory that jobs may hold.
 */
#ifndef SPVCACHE_DAEMON_QUEUE_H
#define SPVCACHE_DAEMON_QUEUE_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/queue.h>

typedef struct Lane Lane;

/* What a queue needs of a job. */
typedef struct QueueItem {
    size_t bytes; /* of memory that the job holds; the caller sets it */
    TAILQ_ENTRY(QueueItem) in_lane;
    Lane *lane;
} QueueItem;

/* One user's part of a queue. All zero is empty. Bytes are of the jobs queued or running. */
typedef struct Share {
    TAILQ_ENTRY(Share) in_queue; /* while it has lanes */
    TAILQ_HEAD(, Lane) lanes;    /* those with a job queued */
    size_t bytes;
    unsigned jobs_this_turn;
} Share;

typedef struct Queue {
    TAILQ_HEAD(, Share) shares;
    size_t bytes;
} Queue;

/* One connection's part of a share. NULL without memory. */
Lane *lane_create(Share *share);
/* It goes when its last job does. Takes NULL. */
void lane_abandon(Lane *lane);

void queue_init(Queue *queue);
/* False while that lane's new jobs must wait outside. */
bool queue_has_room(const Queue *queue, const Lane *lane);
void queue_add(Queue *queue, Lane *lane, QueueItem *job);
/* The job whose turn it is, or NULL. */
QueueItem *queue_first(const Queue *queue);
/* Takes a job out of the order. Its memory counts until queue_forget. */
void queue_take(Queue *queue, QueueItem *job);
/* Makes a job that was taken the first of its lane again. */
void queue_put_back(Queue *queue, QueueItem *job);
void queue_forget(Queue *queue, QueueItem *job);

#endif
