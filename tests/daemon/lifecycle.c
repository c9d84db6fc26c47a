/* Starting, being the only daemon, and stopping. */
#include "tests/daemon/cases.h"

#include "protocol/location.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/stat.h>

static unsigned permissions(const char *path)
{
    struct stat file;
    ck_assert_int_eq(stat(path, &file), 0);
    return file.st_mode & 0777;
}

static void assert_refusal(const Daemon *daemon, const char *const *flags, int status,
                           const char *message)
{
    TestRun run = test_run(daemon_command(daemon, flags));
    ck_assert_int_eq(run.status, status);
    ck_assert_contains(run.err.data, message);
}

START_TEST(default_places_are_private)
{
    Daemon daemon = daemon_prepare();
    unsetenv("SPVCACHE_SOCKET");
    unsetenv("SPVCACHE_DIR");
    setenv("XDG_RUNTIME_DIR", test_format("%s/run", daemon.folder), 1);
    setenv("XDG_CACHE_HOME", daemon.cache, 1);
    umask(0);
    daemon.pid = test_spawn(TEST_ARGS(test_built("spvcached")), daemon.log);
    const char *socket_path = test_format("%s/run/spvcache/socket", daemon.folder);
    ask_and_assert(client_connect(socket_path), request_for(1), MISS);
    ck_assert_uint_eq(permissions(socket_path), 0600);
    ck_assert_uint_eq(permissions(test_format("%s/run/spvcache", daemon.folder)), 0700);
    ck_assert_uint_eq(permissions(test_format("%s/spvcache", daemon.cache)), 0700);
    daemon_stop(&daemon);
    ck_assert(!test_file_exists(socket_path));
}
END_TEST

START_TEST(one_daemon_per_socket_and_per_cache)
{
    Daemon daemon = daemon_start(NULL);
    Daemon other = daemon_prepare();
    assert_refusal(&other, TEST_ARGS("--socket", daemon.socket), PROTOCOL_EXIT_ALREADY_RUNNING,
                   "already serves");
    assert_refusal(&other, TEST_ARGS("--cache-dir", daemon.cache), 1, "already uses the cache");
    ck_assert(!test_file_exists(other.socket));

    /* A listener that holds no lock, as systemd does not, keeps its socket as well. */
    unlink(test_format("%s.lock", daemon.socket));
    assert_refusal(&other, TEST_ARGS("--socket", daemon.socket), PROTOCOL_EXIT_ALREADY_RUNNING,
                   "already serves");
    ask_and_assert(client_connect(daemon.socket), request_for(1), MISS);
    daemon_stop(&daemon);
}
END_TEST

START_TEST(of_many_started_at_once_one_stays)
{
    enum { COUNT = 12 };
    Daemon daemon = daemon_prepare();
    pid_t pids[COUNT];
    for (int i = 0; i < COUNT; i++) {
        pids[i] = test_spawn(daemon_command(&daemon, NULL), daemon.log);
    }
    daemon.pid = (pid_t)client_stat(client_connect(daemon.socket), "pid");
    for (int i = 0; i < COUNT; i++) {
        ck_assert(pids[i] == daemon.pid || test_wait(pids[i]) == PROTOCOL_EXIT_ALREADY_RUNNING);
    }
    daemon_stop(&daemon);
}
END_TEST

START_TEST(stale_socket_is_taken_over)
{
    Daemon daemon = daemon_prepare();
    if (_i == 1) { /* too long for an address, and with the longest name */
        daemon.socket =
            test_format("%s/%0200d/%0*d", daemon.folder, 0, PROTOCOL_MAX_SOCKET_NAME, 0);
    }
    daemon_launch(&daemon, NULL);
    ck_assert_uint_eq(permissions(daemon.socket), 0600);
    ask_and_assert(daemon.fd, request_for(1), MISS);
    kill(daemon.pid, SIGKILL);
    test_wait(daemon.pid);
    ck_assert(test_file_exists(daemon.socket));
    daemon_launch(&daemon, NULL);
    ask_and_assert(daemon.fd, request_for(2), MISS);
    daemon_stop(&daemon);
}
END_TEST

static int hold_lock(const char *path)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    ck_assert_int_eq(flock(fd, LOCK_EX), 0);
    return fd;
}

/* As a worker does that was forked just before a kill, the test holds the last daemon's files. */
START_TEST(what_a_killed_daemon_still_holds_is_waited_for)
{
    enum { MOMENT_US = 20000 };
    Daemon daemon = daemon_start(NULL);
    ask_and_assert(daemon.fd, request_for(1), MISS);
    daemon_stop(&daemon);
    int held[] = {hold_lock(test_format("%s.lock", daemon.socket)),
                  socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0), hold_lock(daemon.cache)};
    ck_assert(protocol_bind(held[1], daemon.socket) == 0 && listen(held[1], 1) == 0);
    daemon.pid = test_spawn(daemon_command(&daemon, NULL), daemon.log);
    for (int i = 0; i < TEST_COUNT(held); i++) {
        usleep(MOMENT_US);
        close(held[(i + _i) % TEST_COUNT(held)]);
    }
    ask_and_assert(client_connect(daemon.socket), request_for(1), HIT);
    daemon_stop(&daemon);
}
END_TEST

START_TEST(unusable_socket_path_is_named_and_left_alone)
{
    Daemon daemon = daemon_prepare();
    const char *file = test_temp_path("notes");
    test_write_text(file, "precious");
    assert_refusal(&daemon, TEST_ARGS("--socket", file), 1, "not a socket");
    ck_assert_str_eq(test_read_file(file).data, "precious");
    assert_refusal(&daemon, TEST_ARGS("--socket", test_format("%s/s", file)), 1, "Not a directory");
    assert_refusal(&daemon, TEST_ARGS("--socket", test_format("%s%0108d", file, 0)), 1, "107");
    assert_refusal(&daemon, TEST_ARGS("--socket", test_format("%s%05000d", file, 0)), 2, "4096");
}
END_TEST

START_TEST(wrong_usage_is_named)
{
    static const char *const mistakes[][2] = {
        {"--max-size", "lots"}, {"--max-size", "1k"},     {"--max-size", "nan"},
        {"--workers", "0"},     {"--workers", "2x"},      {"--job-timeout", "-1"},
        {"--socket", ""},       {"--exit-when-idle", ""}, {"--workers", NULL},
        {"--wrong", NULL},      {"stray", NULL},
    };
    Daemon daemon = daemon_prepare();
    for (int i = 0; i < TEST_COUNT(mistakes); i++) {
        assert_refusal(&daemon, TEST_ARGS(mistakes[i][0], mistakes[i][1]), 2, mistakes[i][0]);
    }
    TestRun help = test_run_ok(daemon_command(&daemon, TEST_ARGS("--help")));
    ck_assert_contains(help.out.data, "--max-size");
    TestRun version = test_run_ok(daemon_command(&daemon, TEST_ARGS("--version")));
    ck_assert_str_eq(version.out.data, "spvcached " SPVCACHE_VERSION "\n");
    ck_assert(!test_file_exists(daemon.cache));
}
END_TEST

START_TEST(sigterm_finishes_and_commits_what_was_sent)
{
    enum { COUNT = 150 }; /* some are still unread in the socket */
    Daemon daemon = daemon_start(TEST_ARGS("--workers", "1"));
    pid_t worker = daemon_halt_new_worker(&daemon, PROTOCOL_INTERACTIVE);
    for (uint32_t id = 1; id <= COUNT; id++) {
        client_send(daemon.fd, id, request_for(id));
    }
    kill(worker, SIGTERM); /* as when a whole process group is signalled */
    kill(daemon.pid, SIGTERM);
    wait_until(!test_file_exists(daemon.socket));
    kill(worker, SIGCONT);
    for (int i = 0; i < COUNT; i++) {
        Reply reply = client_receive(daemon.fd);
        assert_optimized(reply, request_for(reply.header.id), MISS);
    }
    client_expect_end(daemon.fd);
    ck_assert_int_eq(test_wait(daemon.pid), 0);
    ck_assert_str_eq(test_read_file(daemon.log).data, "");

    daemon_launch(&daemon, NULL);
    for (uint32_t id = 1; id <= COUNT; id++) {
        ask_and_assert(daemon.fd, request_for(id), HIT);
    }
    daemon_stop(&daemon);
}
END_TEST

START_TEST(client_that_never_reads_cannot_prevent_a_stop)
{
    Daemon daemon = daemon_start(NULL);
    Reply first = client_ask(daemon.fd, (ProtocolRequest){.code = module_of(1, 200000)});
    for (uint32_t id = 1; id <= 50; id++) {
        client_send(daemon.fd, id, (ProtocolRequest){.ticket = first.result.ticket});
    }
    daemon_stop(&daemon);
}
END_TEST

START_TEST(stop_is_confirmed_once_another_daemon_can_start)
{
    Daemon daemon = daemon_start(NULL);
    ask_and_assert(daemon.fd, request_for(1), MISS);
    int bystander = client_connect(daemon.socket);
    ck_assert_int_eq(client_command(daemon.fd, PROTOCOL_STOP).header.type, PROTOCOL_DONE);
    pid_t first = daemon.pid;
    daemon_launch(&daemon, NULL);
    ck_assert_int_eq(test_wait(first), 0);
    client_expect_end(bystander);
    ask_and_assert(client_connect(daemon.socket), request_for(1), HIT);
    daemon_stop(&daemon);
}
END_TEST

START_TEST(idle_exit_waits_for_connections_and_jobs)
{
    Daemon daemon = daemon_start_skipping(TEST_ARGS("--exit-when-idle", "60", NO_JOB_DEADLINE));
    test_skip_time(daemon.pid, 60);
    pid_t worker = daemon_halt_new_worker(&daemon, PROTOCOL_WARM_UP);
    ProtocolRequest request = warm_up_request_for(1);
    request.flags = PROTOCOL_NO_WAIT;
    ck_assert_int_eq(client_ask(daemon.fd, request).result.status, PROTOCOL_PENDING);
    close(daemon.fd);
    test_skip_time(daemon.pid, 120);
    ck_assert(test_file_exists(daemon.socket));
    kill(worker, SIGCONT);
    ck_assert_int_eq(test_skip_until_exit(daemon.pid), 0);
    ck_assert(!test_file_exists(daemon.socket));

    daemon_launch(&daemon, NULL);
    ask_and_assert(daemon.fd, request, HIT);
    daemon_stop(&daemon);
}
END_TEST

TCase *lifecycle_case(void)
{
    TCase *tests = test_case("lifecycle");
    tcase_add_test(tests, default_places_are_private);
    tcase_add_test(tests, one_daemon_per_socket_and_per_cache);
    tcase_add_test(tests, of_many_started_at_once_one_stays);
    tcase_add_loop_test(tests, stale_socket_is_taken_over, 0, 2);
    if (PLAIN_OR_FULL_ROUND) {
        tcase_add_loop_test(tests, what_a_killed_daemon_still_holds_is_waited_for, 0, 2);
    }
    tcase_add_test(tests, unusable_socket_path_is_named_and_left_alone);
    tcase_add_test(tests, wrong_usage_is_named);
    tcase_add_test(tests, sigterm_finishes_and_commits_what_was_sent);
    tcase_add_test(tests, client_that_never_reads_cannot_prevent_a_stop);
    tcase_add_test(tests, stop_is_confirmed_once_another_daemon_can_start);
    tcase_add_test(tests, idle_exit_waits_for_connections_and_jobs);
    return tests;
}
