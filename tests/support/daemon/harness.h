/* A real daemon in a folder of its own, and a bare client that sends exactly what it is told. */
#ifndef SPVCACHE_TESTS_SUPPORT_DAEMON_HARNESS_H
#define SPVCACHE_TESTS_SUPPORT_DAEMON_HARNESS_H

#include "protocol/entries.h"
#include "tests/support/support.h"

#include <time.h>
#include <unistd.h>

enum { WAIT_LIMIT_SECONDS = 100, MAX_TEST_WORKERS = 8, OTHER_UID = 54321 };

/* The sanitizers keep freed memory, and add their own. */
#ifdef SPVCACHE_CHECKED
enum { MEMORY_IS_MEASURABLE = 0 };
#else
enum { MEMORY_IS_MEASURABLE = 1 };
#endif

/* For tests that gain too little from the sanitizers to pay their time in a quick round. */
#define PLAIN_OR_FULL_ROUND (MEMORY_IS_MEASURABLE || test_is_torture())

#define wait_until(condition)                                                                      \
    for (time_t give_up = time(NULL) + WAIT_LIMIT_SECONDS; !(condition); usleep(2000)) {           \
        ck_assert_msg(time(NULL) < give_up, "waited in vain for: %s", #condition);                 \
    }

/* daemon.c */

typedef struct Daemon {
    pid_t pid;
    const char *program;
    const char *folder;
    const char *socket;
    const char *cache;
    const char *log;
    int fd; /* a first connection */
} Daemon;

typedef struct Workers {
    pid_t pids[MAX_TEST_WORKERS];
    int count;
} Workers;

/* Only picks the paths. `flags` is TEST_ARGS(...) or NULL here and below. */
Daemon daemon_prepare(void);
const char *const *daemon_command(const Daemon *daemon, const char *const *flags);
/* Starts it, connects, and waits until it answers. */
void daemon_launch(Daemon *daemon, const char *const *flags);
Daemon daemon_start(const char *const *flags);
Daemon daemon_start_skipping(const char *const *flags); /* for test_skip_time */
enum { FEW_DESCRIPTORS = 128 };
Daemon daemon_start_with_few_descriptors(const char *const *flags);
size_t daemon_descriptors(const Daemon *daemon);
/* In bytes. `field` is a line's name in /proc/PID/status, such as "VmHWM:". */
size_t daemon_memory(const Daemon *daemon, const char *field);
/* Sends SIGTERM and expects a clean exit, which under the sanitizers includes no leak. */
void daemon_stop(const Daemon *daemon);
Workers daemon_workers(const Daemon *daemon);
/* Has a new worker of that pool do a job, then halts it, so that its next job stays in flight. */
pid_t daemon_halt_new_worker(const Daemon *daemon, ProtocolPriority priority);
/* Ends a halted worker as if it had called abort(). */
void daemon_crash_worker(pid_t worker);
/* Runs `spvcache deny ARGUMENT...` against it, and asserts the exit status. */
#define daemon_deny(daemon, status, ...)                                                           \
    daemon_run_cli(daemon, status, TEST_ARGS(test_built("spvcache"), "deny", __VA_ARGS__))
TestRun daemon_run_cli(const Daemon *daemon, int status, const char *const *argv);

/* client.c */

typedef struct Reply {
    ProtocolHeader header;
    ProtocolBytes body;
    ProtocolResult result; /* if it is one */
    ProtocolError error;
    const char *text; /* the reason or the error's message */
} Reply;

int client_try_connect(const char *socket_path); /* -1 with errno on failure */
int client_connect(const char *socket_path);     /* waits for the socket */
void client_write(int fd, const void *data, size_t size);
TestBytes client_frame(uint32_t id, ProtocolRequest request);
void client_send(int fd, uint32_t id, ProtocolRequest request);
void client_send_command(int fd, uint32_t id, ProtocolType type);
/* The same frame that many times, in one write. */
void client_send_copies(int fd, TestBytes frame, size_t count);
Reply client_receive(int fd);
Reply client_ask(int fd, ProtocolRequest request);
Reply client_command(int fd, ProtocolType type);
uint64_t client_stat(int fd, const char *name); /* UINT64_MAX if there is none of that name */
ProtocolBytes client_application(int fd, const char *name);       /* its row, or no data */
uint64_t stat_number(ProtocolBytes statistics, const char *name); /* as client_stat */
void client_expect_end(int fd);

/* modules.c */

enum { SEED_SPEC_ID = 7 }; /* of the one constant in each of these, a uint */

/* A valid compute shader that differs for each seed and has about that many bytes. */
ProtocolBytes module_of(uint32_t seed, size_t size);
/* One that takes about its size in the cache too, by its entry point's name. Below 256 KiB. */
ProtocolBytes noisy_module_of(uint32_t seed, size_t size);
ProtocolRequest request_for(uint32_t seed); /* of a small one */
ProtocolRequest warm_up_request_for(uint32_t seed);
ProtocolBytes encode_options(ProtocolOptions options);
/* The reply has these flags, and the bytes that the optimizer gives for the request in process. */
void assert_optimized(Reply reply, ProtocolRequest request, unsigned flags);
void assert_fallback(Reply reply, unsigned flags, const char *reason);
void ask_and_assert(int fd, ProtocolRequest request, unsigned flags);

enum { MISS = 0, HIT = PROTOCOL_HIT };

#endif
