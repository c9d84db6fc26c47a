/*
 * A pool's jobs, in the order that starves nobody: users take turns, and so do the connections of
 * each user. It also shares out the memory that jobs may hold.
 */
#ifndef SPVCACHE_DAEMON_QUEUE_H
#define SPVCACHE_DAEMON_QUEUE_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/queue.h>

typedef struct Job Job;
typedef struct Lane Lane;

/* One user's part of a queue. All zero is empty. Footprints are of the jobs queued or running. */
typedef struct Share {
    TAILQ_ENTRY(Share) in_queue; /* while it has lanes */
    TAILQ_HEAD(, Lane) lanes;    /* those with a job queued */
    size_t footprint;
    unsigned jobs_this_turn;
} Share;

typedef struct Queue {
    TAILQ_HEAD(, Share) shares;
    size_t footprint;
} Queue;

/* One connection's part of a share. NULL without memory. */
Lane *lane_create(Share *share);
/* It goes when its last job does. Takes NULL. */
void lane_abandon(Lane *lane);

void queue_init(Queue *queue);
/* False while that lane's new jobs must wait outside. */
bool queue_has_room(const Queue *queue, const Lane *lane);
void queue_add(Queue *queue, Lane *lane, Job *job);
/* The job whose turn it is, or NULL. */
Job *queue_first(const Queue *queue);
/* Takes a job out of the order. Its memory counts until queue_forget. */
void queue_take(Queue *queue, Job *job);
/* Makes a job that was taken the first of its lane again. */
void queue_put_back(Queue *queue, Job *job);
void queue_forget(Queue *queue, Job *job);

#endif
