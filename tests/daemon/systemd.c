/* The units, socket activation and notification, by systemd's own tools. */
#include "tests/daemon/harness.h"

#include "protocol/location.h"

#include <string.h>
#include <sys/socket.h>

/* A copy of the units that runs the daemon from the build folder, since it is not installed. */
static const char *stage_units(const char *kind)
{
    const char *folder = test_temp_dir();
    TestBytes socket_unit = test_read_file(test_format("systemd/%s/spvcached.socket", kind));
    test_write_text(test_format("%s/spvcached.socket", folder), socket_unit.data);

    const char *text = test_read_file(test_format("systemd/%s/spvcached.service", kind)).data;
    const char *start = strstr(text, "ExecStart=spvcached");
    ck_assert_ptr_nonnull(start);
    const char *service = test_format("%s/spvcached.service", folder);
    test_write_text(service,
                    test_format("%.*sExecStart=\"%s\"%s", (int)(start - text), text,
                                test_built("spvcached"), start + strlen("ExecStart=spvcached")));
    return folder;
}

START_TEST(units_pass_verification)
{
    const char *kind = _i ? "user" : "system";
    const char *folder = stage_units(kind);
    TestRun run = test_run_ok(TEST_ARGS(
        "systemd-analyze", "verify", test_format("--%s", kind), "--recursive-errors=no",
        test_format("%s/spvcached.socket", folder), test_format("%s/spvcached.service", folder)));
    ck_assert_msg(!test_contains(run.err.data, "spvcached"), "%s", run.err.data);
}
END_TEST

START_TEST(system_unit_is_hardened)
{
    test_run_ok(TEST_ARGS("systemd-analyze", "security", "--offline=true", "--threshold=20",
                          test_format("%s/spvcached.service", stage_units("system"))));
}
END_TEST

static int listen_for_notices(const char *path)
{
    struct sockaddr_un address;
    ck_assert(protocol_socket_address(path, &address));
    int fd = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    ck_assert_int_eq(bind(fd, (struct sockaddr *)&address, sizeof address), 0);
    return fd;
}

static bool next_notice_is(int fd, const char *expected)
{
    char notice[64] = "";
    return recv(fd, notice, sizeof notice - 1, MSG_DONTWAIT) > 0 && strcmp(notice, expected) == 0;
}

START_TEST(activated_daemon_notifies_and_leaves_the_socket)
{
    Daemon daemon = daemon_prepare();
    const char *activated = test_format("%s/activated", daemon.folder);
    const char *notify = test_format("%s/notify", daemon.folder);
    int notices = listen_for_notices(notify);
    daemon.pid = test_spawn(TEST_ARGS("systemd-socket-activate", "-l", activated, "-E",
                                      test_format("NOTIFY_SOCKET=%s", notify), "-E",
                                      "WATCHDOG_USEC=300000", test_built("spvcached"), "--socket",
                                      daemon.socket, "--cache-dir", daemon.cache),
                            daemon.log);
    int fd = client_connect(activated);
    wait_until(next_notice_is(notices, "READY=1"));
    ask_and_assert(fd, request_for(1), MISS);
    wait_until(next_notice_is(notices, "WATCHDOG=1"));
    wait_until(next_notice_is(notices, "WATCHDOG=1"));
    client_send_command(fd, 1, PROTOCOL_STOP);
    wait_until(next_notice_is(notices, "STOPPING=1"));
    ck_assert_int_eq(client_receive(fd).header.type, PROTOCOL_DONE);
    ck_assert_int_eq(test_wait(daemon.pid), 0);
    ck_assert(test_file_exists(activated) && !test_file_exists(daemon.socket));
}
END_TEST

TCase *systemd_case(void)
{
    TCase *tests = test_case("systemd");
    tcase_add_loop_test(tests, units_pass_verification, 0, 2);
    tcase_add_test(tests, system_unit_is_hardened);
    tcase_add_test(tests, activated_daemon_notifies_and_leaves_the_socket);
    return tests;
}
