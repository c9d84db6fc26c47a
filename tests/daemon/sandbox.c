/* The workers' confinement, and passes that misbehave inside it. */
#include "daemon/worker/sandbox.h"
#include "tests/daemon/cases.h"

#include <errno.h>
#include <fcntl.h>
#include <seccomp.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>

typedef enum Deed {
    ALLOWED_DEEDS,
    OPEN_FILE,
    REMOVE_FILE,
    WRITE_OPEN_FILE,
    MAP_OPEN_FILE,
    MAP_CODE,
    MAKE_SOCKET,
    EXEC,
    FORK,
    SIGNAL_PARENT,
    DEED_COUNT,
} Deed;

static int compare_bytes(const void *a, const void *b)
{
    return *(const char *)a - *(const char *)b;
}

/* Nothing from Check may be used here, since that writes to a file. */
static bool attempt(Deed deed, const char *path, int fd, pid_t parent)
{
    static char bytes[1 << 16];
    switch (deed) {
    case OPEN_FILE:
        return open(path, O_RDONLY) >= 0;
    case REMOVE_FILE:
        return unlink(path) == 0;
    case WRITE_OPEN_FILE:
        return write(fd, "x", 1) == 1;
    case MAP_OPEN_FILE:
        return mmap(NULL, 1, PROT_READ, MAP_SHARED, fd, 0) != MAP_FAILED;
    case MAP_CODE:
        return mmap(NULL, 1, PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != MAP_FAILED;
    case MAKE_SOCKET:
        return socket(AF_UNIX, SOCK_STREAM, 0) >= 0;
    case EXEC:
        return execl("/bin/true", "true", NULL) == 0;
    case FORK:
        return fork() >= 0;
    case SIGNAL_PARENT:
        return tgkill(parent, parent, 0) == 0;
    default:
        qsort(bytes, sizeof bytes, 1, compare_bytes);
        return mmap(NULL, 1, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != MAP_FAILED;
    }
}

START_TEST(filter_bites)
{
    const char *path = test_temp_path("scratch");
    test_write_text(path, "mine");
    int fd = open(path, O_RDWR);
    pid_t parent = getpid();
    for (Deed deed = 0; deed < DEED_COUNT; deed++) {
        pid_t child = fork();
        if (child == 0) {
            _exit(sandbox_enter() != 0 || !attempt(deed, path, fd, parent));
        }
        int status = test_wait(child);
        ck_assert_msg(status == (deed == ALLOWED_DEEDS ? 0 : 128 + SIGSYS), "deed %d: status %d",
                      deed, status);
    }
    ck_assert_str_eq(test_read_file(path).data, "mine");
}
END_TEST

static const char *worker_file(const Daemon *daemon, const char *name)
{
    const char *path = test_format("/proc/%d/%s", daemon_workers(daemon).pids[0], name);
    return test_run_ok(TEST_ARGS("sed", "s/[[:space:]]\\+/ /g", path)).out.data;
}

START_TEST(real_worker_is_confined)
{
    Daemon daemon = daemon_start(NULL);
    ask_and_assert(daemon.fd, request_for(1), MISS);
    ck_assert_uint_eq(client_stat(daemon.fd, "unconfined_workers"), 0);
    ck_assert_contains(worker_file(&daemon, "status"), "NoNewPrivs: 1\nSeccomp: 2\n");
    ck_assert_contains(worker_file(&daemon, "oom_score_adj"), "1000");
    const char *limits = worker_file(&daemon, "limits");
    ck_assert_contains(limits, "core file size 0 0");
    ck_assert_contains(limits, "open files 0 0");
    ck_assert_contains(limits, "processes 0 0");
    daemon_stop(&daemon);
}
END_TEST

/* The test's own filter gives the answer of a kernel that was built without them. */
START_TEST(kernel_that_refuses_filters_is_reported)
{
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
    ck_assert(!seccomp_rule_add(filter, SCMP_ACT_ERRNO(EINVAL), SCMP_SYS(seccomp), 0) &&
              !seccomp_rule_add(filter, SCMP_ACT_ERRNO(EINVAL), SCMP_SYS(prctl), 1,
                                SCMP_A0(SCMP_CMP_EQ, PR_SET_SECCOMP)) &&
              !seccomp_load(filter));
    seccomp_release(filter);
    Daemon daemon = daemon_start(NULL);
    ask_and_assert(daemon.fd, request_for(1), MISS);
    ask_and_assert(daemon.fd, request_for(2), MISS);
    ck_assert_uint_eq(client_stat(daemon.fd, "unconfined_workers"), 1);
    daemon_stop(&daemon);
    ck_assert_str_eq(test_read_file(daemon.log).data,
                     "spvcached: warning: workers run without a seccomp filter: "
                     "Invalid argument\n");
}
END_TEST

/* The marks of tests/broken. */
static const struct {
    uint32_t mark;
    const char *reason;
    const char *logged;
    unsigned workers_lost;
} faults[] = {
    {0x0DEAD001, "crashed twice", "Segmentation fault", 2},
    {0x0DEAD006, "time limit", "Profiling timer expired", 1},
    {0x0DEAD005, "crashed twice", "Bad system call", 2},
#ifndef SPVCACHE_CHECKED /* which has no limit on memory */
    {0x0DEAD004, "ran out of memory", "ran out of memory", 2},
#endif
};

START_TEST(misbehaving_pass_costs_only_its_own_request)
{
    Daemon daemon = daemon_prepare();
    daemon.program = test_built("tests/broken/spvcached");
    daemon_launch(&daemon, TEST_ARGS("--workers", "1", "--job-timeout", "50"));
    ProtocolSpec mark = {.id = SEED_SPEC_ID, .size = 4, .value = faults[_i].mark};
    ProtocolRequest guilty = request_for(1);
    guilty.options = encode_options((ProtocolOptions){.specs = &mark, .spec_count = 1});
    ask_and_assert(daemon.fd, request_for(2), MISS);
    client_send(daemon.fd, 1, guilty);
    client_send(daemon.fd, 2, request_for(3));
    assert_fallback(client_receive(daemon.fd), MISS, faults[_i].reason);
    assert_optimized(client_receive(daemon.fd), request_for(3), MISS);
    assert_fallback(client_ask(daemon.fd, guilty), HIT, faults[_i].reason);
    ck_assert_uint_eq(client_stat(daemon.fd, "fallbacks"), 1);
    ck_assert_uint_eq(client_stat(daemon.fd, "workers_lost"), faults[_i].workers_lost);
    daemon_stop(&daemon);
    ck_assert_contains(test_read_file(daemon.log).data, faults[_i].logged);
}
END_TEST

#ifndef SPVCACHE_CHECKED
/* A limit on data, which new workers inherit, stands for a machine that has no memory to give. */
START_TEST(passing_shortage_of_memory_is_not_remembered)
{
    Daemon daemon = daemon_prepare();
    daemon.program = test_built("tests/broken/spvcached");
    daemon_launch(&daemon, TEST_ARGS("--workers", "1"));
    ProtocolSpec mark = {.id = SEED_SPEC_ID, .size = 4, .value = 0x0DEAD004};
    ProtocolRequest greedy = request_for(1);
    greedy.options = encode_options((ProtocolOptions){.specs = &mark, .spec_count = 1});
    struct rlimit usual;
    ck_assert_int_eq(prlimit(daemon.pid, RLIMIT_DATA, NULL, &usual), 0);
    struct rlimit scarce = {128 << 20, usual.rlim_max};
    ck_assert_int_eq(prlimit(daemon.pid, RLIMIT_DATA, &scarce, NULL), 0);
    assert_fallback(client_ask(daemon.fd, greedy), MISS, "was lost");
    assert_fallback(client_ask(daemon.fd, greedy), MISS, "was lost");

    ck_assert_int_eq(prlimit(daemon.pid, RLIMIT_DATA, &usual, NULL), 0);
    assert_fallback(client_ask(daemon.fd, greedy), MISS, "ran out of memory");
    ck_assert_uint_eq(client_stat(daemon.fd, "unchanged_out_of_memory"), 1);
    daemon_stop(&daemon);
}
END_TEST
#endif

START_TEST(largest_module_fits_in_a_worker)
{
    Daemon daemon = daemon_start(TEST_ARGS("--job-timeout", "60"));
    ProtocolSpec spec = {.id = SEED_SPEC_ID, .size = 4, .value = 3};
    ProtocolRequest variant = {
        .code = module_of(1, PROTOCOL_MAX_MODULE - 1000),
        .options = encode_options((ProtocolOptions){.specs = &spec, .spec_count = 1})};
    ask_and_assert(daemon.fd, variant, MISS);
    ck_assert_uint_eq(client_stat(daemon.fd, "workers_lost"), 0);
    daemon_stop(&daemon);
}
END_TEST

TCase *sandbox_case(void)
{
    TCase *tests = test_case("sandbox");
    if (!TEST_UNDER_TSAN) { /* whose own thread outlives the one that is killed */
        tcase_add_test(tests, filter_bites);
    }
    tcase_add_test(tests, real_worker_is_confined);
    tcase_add_test(tests, kernel_that_refuses_filters_is_reported);
    tcase_add_loop_test(tests, misbehaving_pass_costs_only_its_own_request, 0, TEST_COUNT(faults));
#ifndef SPVCACHE_CHECKED
    tcase_add_test(tests, passing_shortage_of_memory_is_not_remembered);
#endif
    if (test_is_torture()) {
        tcase_add_test(tests, largest_module_fits_in_a_worker);
    }
    return tests;
}
