/* A bare echo, and memcached with its default settings. */
#include "bench/support/servers.h"

#include "bench/support/bench.h"
#include "bench/support/placement.h"

#include <pwd.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

int echo_start(size_t size)
{
    int ends[2];
    pid_t pid = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0 ? fork() : -1;
    if (pid < 0) {
        bench_fail("cannot start the echo");
    }
    int fd = ends[pid == 0];
    close(ends[pid != 0]);
    wire_widen(fd);
    if (pid > 0) {
        place(pid, PLACE_SERVER);
        return fd;
    }
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    TestBytes blob = {test_alloc(size), size};
    while (wire_try_receive(fd, blob.data, size)) {
        wire_send(fd, blob);
    }
    _exit(EXIT_SUCCESS);
}

const char *memcached_start(void)
{
    const char *path = test_temp_path("memcached");
    /* It refuses to run as root without being told a user. */
    const struct passwd *user = getpwuid(geteuid());
    test_spawn(TEST_ARGS("memcached", "-s", path, "-u", user ? user->pw_name : "root"), NULL);
    test_await_socket(path);
    return path;
}

static TestBytes text(char *string)
{
    return (TestBytes){string, strlen(string)};
}

Exchange memcached_store(int fd, TestBytes value)
{
    static unsigned count;
    const char *key = test_format("%032x", count++); /* as long as a module's hash in hex */
    TestBytes line = wire_join(value, text("\r\n"));
    wire_send(fd, wire_join(text(test_format("set %s 0 0 %zu\r\n", key, value.size)), line));
    wire_expect(fd, text("STORED\r\n"));
    TestBytes reply = wire_join(text(test_format("VALUE %s 0 %zu\r\n", key, value.size)), line);
    return (Exchange){text(test_format("get %s\r\n", key)), wire_join(reply, text("END\r\n"))};
}
