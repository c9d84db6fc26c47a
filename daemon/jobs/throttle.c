/* Measures the load of other programs a few times a second, and works in short turns under it. */
#include "daemon/jobs/throttle.h"

enum {
    SAMPLE_MS = 200, /* /proc/stat counts in hundredths of a second */
    MOST_UNUSED_SAMPLES = 10,
    DISK_RETRY_MS = 2,
    TURN_NS = 2000000, /* a small part of a game's frame */
};

/* They write the cache to the disk for us, which takes about a twentieth of our own time. */
static const double with_kernel_threads = 1.1;

static void count_work(Throttle *throttle)
{
    uint64_t now_ns = uv_hrtime();
    uint64_t own_ns = usage_own() - throttle->own_ns;
    uint64_t watched_ns = usage_collect(&throttle->watched);
    /* Or a stream of hits would use up the share of the background work. */
    uint64_t charged_ns = watched_ns + (throttle->application_asked ? 0 : own_ns);
    pace_note_work(&throttle->pace, charged_ns, now_ns - throttle->counted_at_ns);
    throttle->counted_at_ns = now_ns;
    throttle->own_ns += own_ns;
    throttle->used_ns += own_ns + watched_ns;
    if (watched_ns > 0) {
        throttle->unused_samples = 0; /* a long job is running */
    }
}

/* How many processors other programs have kept busy since the last call. */
static double measure_load(Throttle *throttle)
{
    MachineUsage before = throttle->machine;
    MachineUsage now = throttle->machine = usage_of_machine();
    double elapsed_ns = (double)(throttle->counted_at_ns - throttle->sampled_at_ns);
    double not_theirs_ns = (double)now.unused_ns - (double)before.unused_ns +
                           with_kernel_threads * (double)throttle->used_ns;
    throttle->sampled_at_ns = throttle->counted_at_ns;
    throttle->used_ns = 0;
    bool comparable = now.processors > 0 && now.processors == before.processors;
    return comparable ? now.processors - not_theirs_ns / elapsed_ns : 0;
}

static void end_pause(uv_timer_t *timer)
{
    Throttle *throttle = timer->data;
    throttle->turn_end_ns = uv_hrtime() + TURN_NS;
    throttle->on_resume(throttle->owner);
}

static bool is_paused(const Throttle *throttle)
{
    return uv_is_active((const uv_handle_t *)&throttle->pause_timer);
}

static void stop_sampling(Throttle *throttle)
{
    uv_timer_stop(&throttle->sample_timer);
    usage_forget_all(&throttle->watched);
    throttle->pace = (Pace){0};
}

static void sample(uv_timer_t *timer)
{
    Throttle *throttle = timer->data;
    Pace *pace = &throttle->pace;
    double old_rate = pace->rate;
    count_work(throttle);
    double load = measure_load(throttle);
    pace_note_load(pace, throttle->application_asked ? pace->whole : load);
    throttle->application_asked = false;
    if (pace->rate > old_rate) {
        uv_timer_stop(&throttle->pause_timer);
        throttle->on_resume(throttle->owner);
    } else if (!is_paused(throttle) && ++throttle->unused_samples > MOST_UNUSED_SAMPLES) {
        stop_sampling(throttle);
    }
}

/* Until the first sample the machine passes for idle, so a little work never waits. */
static void start_sampling(Throttle *throttle)
{
    throttle->pace = pace_begin(uv_available_parallelism(), throttle->percent);
    throttle->application_asked = false;
    throttle->sampled_at_ns = throttle->counted_at_ns = uv_hrtime();
    throttle->own_ns = usage_own();
    throttle->machine = usage_of_machine();
    throttle->used_ns = 0;
    uv_timer_start(&throttle->sample_timer, sample, SAMPLE_MS, SAMPLE_MS);
}

static bool is_sampling(const Throttle *throttle)
{
    return uv_is_active((const uv_handle_t *)&throttle->sample_timer);
}

static bool must_wait_for_others(Throttle *throttle)
{
    if (!is_sampling(throttle)) {
        start_sampling(throttle);
    }
    throttle->unused_samples = 0;
    if (is_paused(throttle) || !pace_is_limited(&throttle->pace) ||
        uv_hrtime() < throttle->turn_end_ns) {
        return is_paused(throttle);
    }
    count_work(throttle);
    throttle->turn_end_ns = throttle->counted_at_ns + TURN_NS;
    uint64_t pause_ms = pace_pause_ms(&throttle->pace);
    if (pause_ms > 0) {
        throttle->pauses++;
        uv_timer_start(&throttle->pause_timer, end_pause, pause_ms, 0);
    }
    return pause_ms > 0;
}

static void retry_disk(uv_timer_t *timer)
{
    Throttle *throttle = timer->data;
    throttle->on_resume(throttle->owner);
}

bool throttle_must_wait(Throttle *throttle)
{
    if (!throttle->lifted && must_wait_for_others(throttle)) {
        return true;
    }
    if (!is_paused(throttle) && store_backlogged(throttle->store)) {
        uv_timer_start(&throttle->pause_timer, retry_disk, DISK_RETRY_MS, 0);
    }
    return is_paused(throttle);
}

void throttle_watch(Throttle *throttle, pid_t pid)
{
    if (is_sampling(throttle)) {
        usage_watch(&throttle->watched, pid);
    }
}

void throttle_note_application(Throttle *throttle)
{
    if (throttle->pace.rate > throttle->pace.least) {
        count_work(throttle);
        pace_note_load(&throttle->pace, throttle->pace.whole);
    }
    throttle->application_asked = true;
}

void throttle_init(Throttle *throttle, uv_loop_t *loop, Store *store, unsigned percent,
                   void (*on_resume)(void *owner), void *owner)
{
    *throttle =
        (Throttle){.on_resume = on_resume, .owner = owner, .store = store, .percent = percent};
    uv_timer_init(loop, &throttle->sample_timer);
    uv_timer_init(loop, &throttle->pause_timer);
    throttle->sample_timer.data = throttle->pause_timer.data = throttle;
}

void throttle_lift(Throttle *throttle)
{
    throttle->lifted = true;
    stop_sampling(throttle);
    uv_timer_stop(&throttle->pause_timer);
    throttle->on_resume(throttle->owner);
}
