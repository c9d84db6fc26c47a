/* Threads take the next piece from a counter; a finished one waits for those before it. */
#include "tools/common/parallel.h"

#include "tools/common/alloc.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

typedef struct Pool {
    const ParallelWork *work;
    atomic_size_t next_to_take;
    pthread_mutex_t lock; /* guards the rest, and the progress bar */
    bool *finished;
    size_t next_to_report;
} Pool;

static void finish_piece(Pool *pool, size_t index)
{
    const ParallelWork *work = pool->work;
    pthread_mutex_lock(&pool->lock);
    pool->finished[index] = true;
    while (work->report && pool->next_to_report < work->count &&
           pool->finished[pool->next_to_report])
        work->report(work->context, pool->next_to_report++);
    if (work->progress)
        progress_advance(work->progress, 1);
    pthread_mutex_unlock(&pool->lock);
}

static void *take_pieces(void *context)
{
    Pool *pool = context;
    const ParallelWork *work = pool->work;
    void *tools = alloc_array(1, work->tools_size);
    for (size_t i = 0; (i = atomic_fetch_add(&pool->next_to_take, 1)) < work->count;) {
        work->work(work->context, tools, i);
        finish_piece(pool, i);
    }
    if (work->release_tools)
        work->release_tools(tools);
    free(tools);
    return NULL;
}

size_t parallel_cores(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (size_t)CPU_COUNT(&cores) : 1;
}

/* This thread works too, so a single piece starts none, and a refused thread costs only time. */
void parallel_run(const ParallelWork *work)
{
    Pool pool = {
        .work = work,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .finished = alloc_array(work->count, sizeof *pool.finished),
    };
    size_t wanted = work->threads ? work->threads : parallel_cores();
    if (wanted > work->count)
        wanted = work->count;
    pthread_t *threads = alloc_array(wanted, sizeof *threads);
    size_t started = 0;
    while (started + 1 < wanted && pthread_create(&threads[started], NULL, take_pieces, &pool) == 0)
        started++;
    take_pieces(&pool);
    for (size_t i = 0; i < started; i++)
        pthread_join(threads[i], NULL);
    if (work->progress)
        progress_hide(work->progress);
    free(threads);
    free(pool.finished);
}
