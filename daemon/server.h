/* The daemon's state. One thread, the event loop's, owns all of it. */
#ifndef SPVCACHE_DAEMON_SERVER_H
#define SPVCACHE_DAEMON_SERVER_H

#include "daemon/budget.h"
#include "daemon/linger.h"
#include "daemon/listener.h"
#include "daemon/pool.h"
#include "daemon/redo.h"
#include "daemon/throttle.h"
#include "daemon/totals.h"

enum { SERVER_POOL_COUNT = PROTOCOL_WARM_UP + 1, SERVER_SIGNAL_COUNT = 3 };

/* From this `chore_bytes` on, commands that would add to it wait. */
enum { SERVER_MAX_CHORE_BYTES = 64 << 20 };

struct Server {
    const Config *config;
    uv_loop_t loop;
    Store *store;
    Listener listener;
    User *users;
    Totals totals;

    ConnectionList connections;
    Lines lines;
    Budget budget;
    Linger linger;

    JobTable jobs;
    Pool pools[SERVER_POOL_COUNT]; /* by ProtocolPriority */
    unsigned chores;               /* commands that wait for the writer */
    Throttle throttle;
    Redo redo;
    size_t chore_bytes; /* of the modules and pages that those hold or will fetch */

    uint64_t idle_exit_ms; /* 0 for never */
    bool stopping;
    WaiterList stop_waiters;

    uv_poll_t accepting;
    uv_prepare_t before_sleep;
    uv_idle_t lingering;
    uv_fs_event_t own_file;
    uv_fs_event_t socket_file;
    uv_timer_t socket_timer;
    uv_signal_t signals[SERVER_SIGNAL_COUNT];
    uv_timer_t accept_timer;
    uv_timer_t trim_timer;
    uv_timer_t watchdog_timer;
    uv_timer_t quiet_timer; /* runs while only an idle exit, or a stop's slow readers, remain */
};

/* Serves until it is told to stop. Returns the program's exit status. */
int server_run(const Config *config);

/* A little while after this, counts are saved and memory goes back to the system. */
void server_note_activity(Server *server);

#endif
