/* Faults of the settings, the socket, the daemon, the cache and its disk. */
#include "tests/doctor/fixture.h"

#include "protocol/location.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/socket.h>

#define CONFIG "mkdir -p ~/.config/spvcache; cat >~/.config/spvcache/config <<<"
#define SERVED "spvcache get a.spv -o b.spv;"
#define AWAIT "until spvcache stats >/dev/null 2>&1; do sleep 0.01; done;"
#define DISK(size) OWN_MOUNTS "mkdir cache; mount -t tmpfs -o mode=700,size=" size " none cache;"
#define READ_ONLY OWN_MOUNTS "mount --bind -o ro cache cache;"

/* Puts this C in place of a library's function, for the command that follows. */
#define WITH(source)                                                                               \
    COMPILE "shim.so <<<$'" source                                                                 \
            "'; ASAN_OPTIONS=verify_asan_link_order=0 LD_PRELOAD=$PWD/shim.so "

static const Scenario scenarios[] = {
    {CONFIG "'workers = 2';" DOCTOR, "config", "ok", .message = "spvcache/config is understood"},
    {CONFIG "$'\\nworkrs = 2';" DOCTOR, "config", "problem", "config:2: unknown key",
     .fix = "file"},
    {"SPVCACHE_MAX_SIZE=lots " DOCTOR, "config", "problem", "SPVCACHE_MAX_SIZE", .fix = "variable"},

    {SERVED DOCTOR, "socket", "ok", .message = "a daemon answers"},
    {"touch plain; SPVCACHE_SOCKET=plain " DOCTOR, "socket", "problem", "plain is not a socket",
     .fix = "move"},
    {"chmod 500 run; SPVCACHE_SOCKET=run/a/socket " UNPRIVILEGED DOCTOR, "socket", "problem",
     "run: Permission denied", .fix = "SPVCACHE_SOCKET"},
    {"touch run/s.lock; chmod 0 run/s.lock; SPVCACHE_SOCKET=run/s " UNPRIVILEGED DOCTOR, "socket",
     "problem", "could not open", .fix = "run: rm -f /"},
    {"SPVCACHE_SOCKET=$PWD/$(printf %0120d 0) " DOCTOR, "socket", "problem", "over 107 bytes",
     .fix = "short"},
    {OWN_MOUNTS "SPVCACHE_SOCKET=/run/spvcache/socket " DOCTOR "'", "socket", "problem",
     "no daemon is running", .fix = "sudo systemctl enable"},
    {OWN_MOUNTS "unset SPVCACHE_{SOCKET,DIR}; spvcached --socket /run/spvcache/socket "
                "--cache-dir cache & trap \"kill $!; wait\" EXIT;" AWAIT DOCTOR "'",
     "socket", "ok", .message = "the system's daemon answers at /run/spvcache/socket"},
    {OWN_MOUNTS "env -u SPVCACHE_SOCKET -u SPVCACHE_DIR -u HOME -u XDG_RUNTIME_DIR "
                "-u XDG_CACHE_HOME " DOCTOR "'",
     "config socket cache", "problem", "the cache has no place", .fix = "HOME"},

    {SERVED DOCTOR, "version", "ok", .message = "the same optimizer"},
    {BROKEN " get a.spv -o b.spv;" DOCTOR, "version", "problem", "but this command is",
     "spvcache stop", .is_fixed = true},
    {"rm kit/spvcached; PATH=kit " DOCTOR, "version", "problem", "not found", .fix = "install"},
    {"rm kit/spvcached; install <(printf '#!/bin/sh\\necho spvcached 0.0.1') kit/spvcached;" DOCTOR,
     "version", "problem", "says: spvcached 0.0.1", .fix = "install"},
    {"rm kit/spvcached; install <(echo junk) kit/spvcached;" DOCTOR, "version", "problem",
     "cannot be run", .fix = "install"},

    {SERVED "spvcache warm a.spv >/dev/null;" DOCTOR, "cache", "ok", .message = "you have 1 entry"},
    {"mkdir cache; seq 9999 >cache/cache.mdb;" FILLED DOCTOR, "cache", "note", "set aside",
     .is_fixed = true},
    {"mkdir cache; seq 9999 >cache/cache.mdb;" SERVED DOCTOR, "cache", "note", "met damage 1 time",
     .fix = "disk"},
    {FILLED "chmod 400 cache/cache.mdb;" UNPRIVILEGED DOCTOR, "cache", "note", "is read-only",
     .fix = "writable"},
    {FILLED READ_ONLY DOCTOR "'", "cache", "note", "serves its hits unless", .fix = "writable"},
    {FILLED READ_ONLY "trap \"spvcache stop\" EXIT;" SERVED DOCTOR "'", "cache", "note",
     "serves its hits", .fix = "writable"},
    {FILLED "chmod 0 cache/cache.mdb;" UNPRIVILEGED DOCTOR, "cache", "problem", "could not write",
     "chmod", .is_fixed = true},
    {"mkdir -m 500 cache;" UNPRIVILEGED DOCTOR, "cache", "problem", "nothing can be stored",
     "chmod", .is_fixed = true},
    {"mkdir -m 1777 cache;" DOCTOR, "cache", "problem", "is shared", .fix = "SPVCACHE_DIR"},
    {"mkdir cache; if ((EUID == 0)); then chown 1 cache; else ln -s /usr cache/warm; fi;" DOCTOR,
     "cache", "problem", "another user", .fix = "chown"},
    {SERVED "SPVCACHE_SOCKET=run/other " DOCTOR, "cache", "problem", "held by a daemon",
     .fix = "SPVCACHE_SOCKET"},
    /* Once the result is stored, or the daemon might make the folder again before `touch`. */
    {SERVED "spvcache list >/dev/null; rm -r cache; touch cache; spvcache list || :;" DOCTOR,
     "cache", "problem", "stores nothing", .fix = "spvcache stop"},
    {WITH("int seccomp_load(void *filter) { return -22; }") SERVED DOCTOR, "cache", "note",
     "without their seccomp filter", .fix = "kernel"},

    {"SPVCACHE_DIR=cache " SERVED "cd run;" DOCTOR, "space", "ok", .message = "KiB of its 16"},
    {WITH("#include <sys/vfs.h>\\nint statfs(const char *path, struct statfs *disk) { disk->f_type "
          "= 0x6969; return 0; }") DOCTOR,
     "space", "problem", "network", .fix = "local"},
    {DISK("12M") DOCTOR "'", "space", "note", "may grow by 16", .fix = "SPVCACHE_MAX_SIZE to 6M"},
    {DISK("1M") "head -c 1M /dev/zero >cache/filler;" DOCTOR "'", "space", "problem", "is full",
     .fix = "free"},
};

START_TEST(each_fault_is_found)
{
    assert_finding(&scenarios[_i]);
}
END_TEST

START_TEST(a_frozen_daemon_is_found_and_a_dead_one_is_no_fault)
{
    pid_t pid = test_spawn(TEST_ARGS("spvcached"), "log");
    shell(0, AWAIT);
    test_halt(pid);
    assert_finding(&(Scenario){"SPVCACHE_TIMEOUT_MS=100 " DOCTOR, "socket cache", "problem",
                               "is of no use", .fix = test_format("run: kill -KILL %d", pid)});
    kill(pid, SIGKILL);
    test_wait(pid);
    ck_assert(test_file_exists(getenv("SPVCACHE_SOCKET")));
    assert_finding(&(Scenario){DOCTOR, "socket", "ok", .message = "no daemon is running"});
}
END_TEST

START_TEST(another_program_on_the_socket_is_not_to_be_killed)
{
    const char *path = test_temp_path("socket");
    int listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    ck_assert(protocol_bind(listener, path) == 0 && listen(listener, 8) == 0);
    assert_finding(
        &(Scenario){test_format("SPVCACHE_SOCKET=%s SPVCACHE_TIMEOUT_MS=50 " DOCTOR, path),
                    "socket", "problem", "is of no use", .fix = "end the program that listens"});
}
END_TEST

TCase *service_case(void)
{
    TCase *tests = doctor_case("service");
    tcase_add_loop_test(tests, each_fault_is_found, 0, TEST_COUNT(scenarios));
    tcase_add_test(tests, a_frozen_daemon_is_found_and_a_dead_one_is_no_fault);
    tcase_add_test(tests, another_program_on_the_socket_is_not_to_be_killed);
    return tests;
}
