/* Round robin on two levels, and who may add to it. */
#include "daemon/jobs/queue.h"

#include <stdlib.h>

enum {
    MAX_BYTES = 256 << 20,
    MAX_LANE_BYTES = 64 << 20,
    JOBS_PER_TURN = 8, /* of a user, since going over to another can cost a new worker */
};

struct Lane {
    TAILQ_ENTRY(Lane) in_share; /* while it has jobs */
    TAILQ_HEAD(, QueueItem) jobs;
    Share *share;
    size_t bytes;
    bool abandoned;
};

Lane *lane_create(Share *share)
{
    Lane *lane = calloc(1, sizeof *lane);
    if (lane) {
        TAILQ_INIT(&lane->jobs);
        lane->share = share;
    }
    return lane;
}

static void free_if_unused(Lane *lane)
{
    if (lane->abandoned && lane->bytes == 0) {
        free(lane);
    }
}

void lane_abandon(Lane *lane)
{
    if (lane) {
        lane->abandoned = true;
        free_if_unused(lane);
    }
}

void queue_init(Queue *queue)
{
    *queue = (Queue){0};
    TAILQ_INIT(&queue->shares);
}

bool queue_has_room(const Queue *queue, const Lane *lane)
{
    /* A user may hold as much as is still free: half when alone, and the next finds room too. */
    return lane->bytes < MAX_LANE_BYTES && lane->share->bytes + queue->bytes < MAX_BYTES;
}

/* Gives a lane that is about to get a job a place in the order, unless it has one. */
static void schedule_lane(Queue *queue, Lane *lane)
{
    Share *share = lane->share;
    if (TAILQ_EMPTY(&share->lanes)) {
        TAILQ_INIT(&share->lanes);
        TAILQ_INSERT_TAIL(&queue->shares, share, in_queue);
        share->jobs_this_turn = 0;
    }
    if (TAILQ_EMPTY(&lane->jobs)) {
        TAILQ_INSERT_TAIL(&share->lanes, lane, in_share);
    }
}

void queue_add(Queue *queue, Lane *lane, QueueItem *job)
{
    job->lane = lane;
    lane->bytes += job->bytes;
    lane->share->bytes += job->bytes;
    queue->bytes += job->bytes;
    schedule_lane(queue, lane);
    TAILQ_INSERT_TAIL(&lane->jobs, job, in_lane);
}

QueueItem *queue_first(const Queue *queue)
{
    const Share *share = TAILQ_FIRST(&queue->shares);
    return share ? TAILQ_FIRST(&TAILQ_FIRST(&share->lanes)->jobs) : NULL;
}

void queue_take(Queue *queue, QueueItem *job)
{
    Lane *lane = job->lane;
    Share *share = lane->share;
    TAILQ_REMOVE(&lane->jobs, job, in_lane);
    TAILQ_REMOVE(&share->lanes, lane, in_share);
    if (!TAILQ_EMPTY(&lane->jobs)) {
        TAILQ_INSERT_TAIL(&share->lanes, lane, in_share);
    }
    if (TAILQ_EMPTY(&share->lanes)) {
        TAILQ_REMOVE(&queue->shares, share, in_queue);
    } else if (++share->jobs_this_turn % JOBS_PER_TURN == 0) {
        TAILQ_REMOVE(&queue->shares, share, in_queue);
        TAILQ_INSERT_TAIL(&queue->shares, share, in_queue);
    }
}

void queue_put_back(Queue *queue, QueueItem *job)
{
    schedule_lane(queue, job->lane);
    TAILQ_INSERT_HEAD(&job->lane->jobs, job, in_lane);
}

void queue_forget(Queue *queue, QueueItem *job)
{
    Lane *lane = job->lane;
    job->lane = NULL;
    lane->bytes -= job->bytes;
    lane->share->bytes -= job->bytes;
    queue->bytes -= job->bytes;
    free_if_unused(lane);
}
