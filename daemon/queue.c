/* Round robin on two levels, and who may add to it. */
#include "daemon/queue.h"

#include "daemon/job.h"

#include <stdlib.h>

enum {
    MAX_FOOTPRINT = 256 << 20,
    MAX_LANE_FOOTPRINT = 64 << 20,
    JOBS_PER_TURN = 8, /* of a user, since going over to another can cost a new worker */
};

struct Lane {
    TAILQ_ENTRY(Lane) in_share; /* while it has jobs */
    TAILQ_HEAD(, Job) jobs;
    Share *share;
    size_t footprint;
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
    if (lane->abandoned && lane->footprint == 0) {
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
    return lane->footprint < MAX_LANE_FOOTPRINT &&
           lane->share->footprint + queue->footprint < MAX_FOOTPRINT;
}

/* Gives a lane that is about to get a job a place in the order, unless it has one. */
static void line_up(Queue *queue, Lane *lane)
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

void queue_add(Queue *queue, Lane *lane, Job *job)
{
    job->lane = lane;
    lane->footprint += job->footprint;
    lane->share->footprint += job->footprint;
    queue->footprint += job->footprint;
    line_up(queue, lane);
    TAILQ_INSERT_TAIL(&lane->jobs, job, in_queue);
}

Job *queue_first(const Queue *queue)
{
    const Share *share = TAILQ_FIRST(&queue->shares);
    return share ? TAILQ_FIRST(&TAILQ_FIRST(&share->lanes)->jobs) : NULL;
}

void queue_take(Queue *queue, Job *job)
{
    Lane *lane = job->lane;
    Share *share = lane->share;
    TAILQ_REMOVE(&lane->jobs, job, in_queue);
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

void queue_put_back(Queue *queue, Job *job)
{
    line_up(queue, job->lane);
    TAILQ_INSERT_HEAD(&job->lane->jobs, job, in_queue);
}

void queue_forget(Queue *queue, Job *job)
{
    Lane *lane = job->lane;
    job->lane = NULL;
    lane->footprint -= job->footprint;
    lane->share->footprint -= job->footprint;
    queue->footprint -= job->footprint;
    free_if_unused(lane);
}
