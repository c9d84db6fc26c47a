/* The units, socket activation and notification, by systemd's own tools. */
#include "tests/daemon/cases.h"

#include "protocol/location.h"

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <sched.h>
#include <seccomp.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <sys/prctl.h>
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

START_TEST(the_units_that_precompile_pass_verification)
{
    TestRun run = test_script_ok(
        "cp systemd/user/spvcache-precompile.* $1; cd $1\n"
        "sed -i \"s|^ExecStart=spvcache |ExecStart=$2 |\" spvcache-precompile.service\n"
        "systemd-analyze verify --user --recursive-errors=no ./spvcache-precompile.*",
        TEST_ARGS(stage_units("user"), test_built("spvcache")));
    ck_assert_msg(!test_contains(run.err.data, "spvcache"), "%s", run.err.data);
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

enum { MAX_CALL_NUMBER = 1024 };

/* `name` is a call, or a group of `groups`, which is what systemd-analyze prints of them all. */
static void mark_calls(bool *calls, const char *groups, const char *name, bool allowed)
{
    if (name[0] != '@') {
        int number = seccomp_syscall_resolve_name(name);
        if (number >= 0 && number < MAX_CALL_NUMBER) {
            calls[number] = allowed;
        }
        return;
    }
    const char *group = strstr(groups, test_format("\n%s\n", name));
    ck_assert_msg(group, "systemd has no group %s", name);
    char *rest = test_format("%s", group + strlen(name) + 2);
    for (const char *line; (line = strsep(&rest, "\n")) && line[0] == ' ';) {
        mark_calls(calls, groups, line + strspn(line, " "), allowed);
    }
}

/* The system unit's SystemCallFilter=, RestrictAddressFamilies= and MemoryDenyWriteExecute=. */
static scmp_filter_ctx filter_of_unit(void)
{
    const char *key = "SystemCallFilter=";
    const char *groups =
        test_format("\n%s", test_run_ok(TEST_ARGS("systemd-analyze", "syscall-filter")).out.data);
    bool calls[MAX_CALL_NUMBER] = {0};
    char *unit = test_read_file("systemd/system/spvcached.service").data;
    for (char *line; (line = strsep(&unit, "\n"));) {
        char *names = strncmp(line, key, strlen(key)) == 0 ? line + strlen(key) : NULL;
        bool allowed = !names || names[0] != '~';
        for (const char *name; (name = strsep(&names, "~ "));) {
            mark_calls(calls, groups, name, allowed);
        }
    }
    ck_assert(calls[SCMP_SYS(read)] && !calls[SCMP_SYS(chown)]);
    calls[SCMP_SYS(socket)] = calls[SCMP_SYS(mprotect)] = false;
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ERRNO(EPERM));
    int error = seccomp_rule_add(filter, SCMP_ACT_ALLOW, SCMP_SYS(socket), 1,
                                 SCMP_A0(SCMP_CMP_EQ, AF_UNIX)) |
                seccomp_rule_add(filter, SCMP_ACT_ALLOW, SCMP_SYS(mprotect), 1,
                                 SCMP_A2(SCMP_CMP_MASKED_EQ, PROT_EXEC, 0));
    for (int call = 0; call < MAX_CALL_NUMBER; call++) {
        error |= calls[call] ? seccomp_rule_add(filter, SCMP_ACT_ALLOW, call, 0) : 0;
    }
    ck_assert_int_eq(error, 0);
    return filter;
}

/* In namespaces of its own: no network, and every file read-only but those under `folder`. */
static bool isolate(const char *folder)
{
    struct mount_attr read_only = {.attr_set = MOUNT_ATTR_RDONLY | MOUNT_ATTR_NOSUID};
    struct mount_attr writable = {.attr_clr = MOUNT_ATTR_RDONLY};
    return unshare(CLONE_NEWNS | CLONE_NEWNET | CLONE_NEWIPC) == 0 &&
           mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) == 0 &&
           mount(folder, folder, NULL, MS_BIND, NULL) == 0 &&
           mount_setattr(AT_FDCWD, "/", AT_RECURSIVE, &read_only, sizeof read_only) == 0 &&
           mount_setattr(AT_FDCWD, folder, 0, &writable, sizeof writable) == 0;
}

static bool become_other_user(void)
{
    for (int capability = 0; prctl(PR_CAPBSET_DROP, capability) == 0;) {
        capability++;
    }
    return setgroups(0, NULL) == 0 && setgid(OTHER_UID) == 0 && setuid(OTHER_UID) == 0;
}

/* By descriptor and relative paths, since the folders above may be closed to that user. */
static pid_t start_as_the_unit_would(const Daemon *daemon)
{
    scmp_filter_ctx filter = filter_of_unit();
    int program = open(test_built("spvcached"), O_PATH | O_CLOEXEC);
    int log = open(daemon->log, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    ck_assert_int_eq(chown(daemon->folder, OTHER_UID, OTHER_UID), 0);
    char *const command[] = {"spvcached", "--system", "--socket=run/socket", "--cache-dir=cache",
                             NULL};
    pid_t pid = fork();
    if (pid == 0) {
        if (isolate(daemon->folder) && dup2(log, STDERR_FILENO) >= 0 &&
            chdir(daemon->folder) == 0 && become_other_user() &&
            prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && seccomp_load(filter) == 0) {
            fexecve(
                program, command,
                (char *const[]){"ASAN_OPTIONS=detect_leaks=0", "SPVCACHE_CONFIG=/dev/null", NULL});
        }
        perror("cannot start the daemon as the unit would");
        _exit(1);
    }
    seccomp_release(filter);
    return pid;
}

START_TEST(daemon_works_under_the_restrictions_of_the_system_unit)
{
    test_become_root();
    Daemon daemon = daemon_prepare();
    daemon.pid = start_as_the_unit_would(&daemon);
    int fd = client_connect(daemon.socket);
    ask_and_assert(fd, request_for(1), MISS);
    ask_and_assert(fd, warm_up_request_for(2), MISS);
    ck_assert_int_eq(client_command(fd, PROTOCOL_FLUSH).header.type, PROTOCOL_STATISTICS);
    ask_and_assert(fd, request_for(2), HIT);
    ck_assert_int_eq(client_command(fd, PROTOCOL_CLEAR).header.type, PROTOCOL_DONE);
    ask_and_assert(fd, request_for(1), MISS);
    ck_assert_uint_eq(client_stat(fd, "unconfined_workers"), 0);
    ck_assert_uint_eq(client_stat(fd, "not_stored"), 0);
    daemon_stop(&daemon);
    ck_assert_str_eq(test_read_file(daemon.log).data, "");
}
END_TEST

TCase *systemd_case(void)
{
    TCase *tests = test_case("systemd");
    tcase_add_loop_test(tests, units_pass_verification, 0, 2);
    tcase_add_test(tests, the_units_that_precompile_pass_verification);
    tcase_add_test(tests, system_unit_is_hardened);
    tcase_add_test(tests, activated_daemon_notifies_and_leaves_the_socket);
    tcase_add_test(tests, daemon_works_under_the_restrictions_of_the_system_unit);
    return tests;
}
