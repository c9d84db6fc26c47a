/* Feeds outdated entries to the warm-up pool. */
#include "daemon/redo.h"

#include "daemon/server.h"

/* After so many, the trouble is the machine's, and the rest waits for the next start. */
enum { MAX_UNLUCKY_JOBS = 8 };

static void search(uv_work_t *work)
{
    Server *server = work->data;
    store_search_outdated(server->store, &server->redo.search);
}

static void on_searched(uv_work_t *work, int status)
{
    Redo *redo = &((Server *)work->data)->redo;
    redo->searching = false;
    redo->next = 0;
    redo->active = status == 0 && !redo->search.ended;
}

static void note_bad_luck(Redo *redo)
{
    redo->search.incomplete = true;
    redo->active = ++redo->unlucky_jobs < MAX_UNLUCKY_JOBS;
}

static void submit(Server *server, const StoreOutdated *entry)
{
    /* Since it was found, it may have been asked for, denied, evicted or cleared. */
    StoreHit hit;
    if (store_get(server->store, &entry->key, STORE_USE_WARM_UP, &hit) != STORE_MISS) {
        return;
    }
    Redo *redo = &server->redo;
    ProtocolBytes application = {entry->application, entry->application_size};
    Lane *lane = lane_create(&redo->share);
    Job *job = lane ? job_create(&server->jobs, &entry->key, application) : NULL;
    if (!job) {
        lane_abandon(lane);
        note_bad_luck(redo);
        return;
    }
    job->counters = redo->counters;
    job->use = STORE_USE_REDO;
    redo->job = job;
    pool_submit(&server->pools[PROTOCOL_WARM_UP], lane, job);
    lane_abandon(lane);
}

void redo_advance(Server *server)
{
    Redo *redo = &server->redo;
    while (redo->active && !redo->job && !redo->searching && !server->stopping) {
        if (redo->next < redo->search.count) {
            submit(server, &redo->search.found[redo->next++]);
        } else {
            redo->searching = true;
            redo->work.data = server;
            uv_queue_work(&server->loop, &redo->work, search, on_searched);
        }
    }
}

void redo_note_end(Server *server, const Job *job, JobEnd end, bool kept)
{
    Redo *redo = &server->redo;
    if (job != redo->job) {
        return;
    }
    redo->job = NULL;
    User *user = kept ? user_find(&server->users, job->key.owner) : NULL;
    if (user) {
        user->redone++;
    }
    if (end == JOB_UNLUCKY) {
        note_bad_luck(redo);
    }
}

bool redo_has_own_job(const Redo *redo)
{
    return redo->job && redo->job->use == STORE_USE_REDO;
}

void redo_close(Server *server)
{
    Redo *redo = &server->redo;
    if (redo->job) {
        queue_forget(&server->pools[redo->job->priority].queue, redo->job);
        job_destroy(&server->jobs, redo->job);
        redo->job = NULL;
    }
    store_search_release(&redo->search);
}
