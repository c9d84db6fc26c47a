/* The library against daemons that are missing, broken or somebody else's. */
#include "protocol/location.h"
#include "protocol/protocol.h"
#include "tests/lib/lib.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { NOBODY = 65534, LARGE = 8 << 20 };

static uint32_t header_words[] = {0x07230203, 0x10000, 0, 1, 0};
static const TestBytes module = {(char *)header_words, sizeof header_words};

static int listen_at(const char *path, int backlog)
{
    int fd = socket(AF_UNIX, SOCK_STREAM, 0);
    ck_assert_int_eq(protocol_bind(fd, path), 0);
    ck_assert_int_eq(listen(fd, backlog), 0);
    return fd;
}

/* A client of a fake daemon that answers anything with `reply`, `step` bytes at a time. */
static SpvcacheClient *client_of_fake(TestBytes reply, size_t step)
{
    const char *path = test_temp_path("socket");
    int listener = listen_at(path, 8);
    if (fork() == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        for (int fd = 0; (fd = accept(listener, NULL, NULL)) >= 0; close(fd)) {
            char request[256];
            recv(fd, request, sizeof request, 0);
            for (size_t at = 0; at < reply.size; at += step, usleep(200))
                send(fd, reply.data + at, step, MSG_NOSIGNAL);
        }
        _exit(1);
    }
    return open_client(path, PATIENT_MS);
}

static TestBytes result_frame(uint32_t id, uint8_t status, TestBytes code)
{
    ProtocolResult result = {
        .status = status, .output_size = (uint32_t)code.size, .code = {code.data, code.size}};
    char *frame = test_alloc(PROTOCOL_SMALL_BUFFER + code.size);
    size_t head = protocol_encode_result((uint8_t *)frame, id, &result);
    memcpy(frame + head, code.data, code.size);
    return (TestBytes){frame, head + code.size};
}

static void assert_gives_original(SpvcacheClient *client, TestBytes code, SpvcacheStatus status,
                                  const char *reason)
{
    assert_gets_original(client, code, status, reason);
    spvcache_close(client);
}

static void assert_reply_gives_original(TestBytes reply, SpvcacheStatus status, const char *reason)
{
    assert_gives_original(client_of_fake(reply, reply.size), module, status, reason);
}

START_TEST(without_a_daemon_the_reason_names_the_socket)
{
    const char *path = test_temp_path("socket");
    assert_gives_original(open_client(path, 0), module, SPVCACHE_UNAVAILABLE, path);
    close(listen_at(path, 1));
    assert_gives_original(open_client(path, 0), module, SPVCACHE_UNAVAILABLE, "no daemon");
    assert_gives_original(spvcache_open(NULL), module, SPVCACHE_UNAVAILABLE, "no daemon");
    assert_gives_original(NULL, module, SPVCACHE_UNAVAILABLE, "no client");
    assert_gives_original(open_client(test_format("%s%0200d", path, 0), 0), module, SPVCACHE_FAILED,
                          "107 bytes");
    assert_gives_original(open_client(test_format("%s%05000d", path, 0), 0), module,
                          SPVCACHE_UNAVAILABLE, "under 4096 bytes");
}

START_TEST(a_reply_may_come_a_byte_at_a_time)
{
    SpvcacheClient *client = client_of_fake(result_frame(1, PROTOCOL_OPTIMIZED, module), 1);
    SpvcacheRequest request = request_for((TestBytes){"other", 5});
    SpvcacheResult result = {.struct_size = sizeof result};
    ck_assert_int_eq(spvcache_get(client, &request, &result), SPVCACHE_OPTIMIZED);
    spvcache_close(client);
    ck_assert(test_bytes_equal((TestBytes){(char *)result.code, result.size}, module));
    spvcache_release(&result);
    spvcache_release(&result);
}

START_TEST(a_reply_cut_short_anywhere_gives_the_original)
{
    TestBytes reply = result_frame(1, PROTOCOL_OPTIMIZED, module);
    while (reply.size-- > 0)
        assert_reply_gives_original(reply, SPVCACHE_UNAVAILABLE, "closed the connection");
}

START_TEST(a_wrong_reply_gives_the_original)
{
    const TestBytes none = {"", 0};
    const TestBytes text = {"HTTP/1.1 400 Bad Request\r\n\r\n", 28};
    const TestBytes replies[] = {
        text,
        result_frame(1, PROTOCOL_OPTIMIZED, text),
        result_frame(1, PROTOCOL_OPTIMIZED, none),
        result_frame(0, PROTOCOL_OPTIMIZED, module),
        result_frame(2, PROTOCOL_OPTIMIZED, module),
        result_frame(1, PROTOCOL_UNKNOWN_TICKET, none),
    };
    for (int i = 0; i < TEST_COUNT(replies); i++)
        assert_reply_gives_original(replies[i], SPVCACHE_FAILED, "malformed");
    assert_reply_gives_original(result_frame(1, 200, none), SPVCACHE_UNCHANGED, "");
}

/* With every flag that means nothing yet, and more between the reason and the code. */
START_TEST(a_newer_daemons_result_is_used_only_if_its_status_is_known)
{
    static const char head[] = "SPVC\1\x81\xfe\xff\1\0\0\0\x44\0\0\0"
                               "\x30\0\0\0\0\xf8\0\0"
                               "nanosecsa newer ticket..\x14\0\0\0twelve bytes";
    enum { HEAD_SIZE = sizeof head - 1, VERSION = 4, TYPE = 5, STATUS = 20 };
    TestBytes reply = {test_alloc(HEAD_SIZE + module.size), HEAD_SIZE + module.size};
    memcpy(mempcpy(reply.data, head, HEAD_SIZE), module.data, module.size);
    SpvcacheClient *client = client_of_fake(reply, reply.size);
    SpvcacheRequest request = request_for((TestBytes){"other", 5});
    SpvcacheResult result = {.struct_size = sizeof result};
    ck_assert_int_eq(spvcache_get(client, &request, &result), SPVCACHE_OPTIMIZED);
    ck_assert(test_bytes_equal((TestBytes){(char *)result.code, result.size}, module));
    ck_assert_uint_eq(result.flags, 0);
    spvcache_release(&result);
    spvcache_close(client);

    reply.data[STATUS]--;
    assert_reply_gives_original(reply, SPVCACHE_UNCHANGED, "");
    reply.data[STATUS]++;
    reply.data[TYPE] += 0x40;
    assert_reply_gives_original(reply, SPVCACHE_FAILED, "malformed");
    reply.data[VERSION]++;
    assert_reply_gives_original(reply, SPVCACHE_FAILED, "another version of the protocol");
}

START_TEST(an_error_of_a_newer_daemon_gives_the_original)
{
    uint8_t frame[PROTOCOL_SMALL_BUFFER];
    size_t size = protocol_encode_error(frame, 1, (ProtocolError)99, _i ? "over quota" : "");
    assert_reply_gives_original((TestBytes){(char *)frame, size}, SPVCACHE_FAILED,
                                _i ? "refused: over quota" : "refused: ");
}

/* The fake hangs up while the module is still being sent, which must raise no SIGPIPE. */
START_TEST(a_refusal_is_passed_on)
{
    uint8_t frame[PROTOCOL_SMALL_BUFFER];
    size_t size = protocol_encode_error(frame, _i, PROTOCOL_BAD_VERSION, "too old");
    SpvcacheClient *client = client_of_fake((TestBytes){(char *)frame, size}, size);
    assert_gives_original(client, (TestBytes){test_alloc(LARGE), LARGE}, SPVCACHE_FAILED,
                          "refused: too old");
}

/* The first client blocks in sending. It has filled the backlog, so the second does in connect. */
START_TEST(sending_and_connecting_have_deadlines)
{
    const char *path = test_temp_path("socket");
    listen_at(path, 0);
    for (int i = 0; i < 2; i++)
        assert_gives_original(open_client(path, 50), (TestBytes){test_alloc(LARGE), LARGE},
                              SPVCACHE_TIMED_OUT, "within 50 ms");
}

START_TEST(a_full_backlog_costs_one_deadline_until_the_daemon_is_gone)
{
    const char *path = test_temp_path("socket");
    int listener = listen_at(path, 0);
    SpvcacheClient *client = open_client(path, 20);
    assert_gets_original(client, module, SPVCACHE_TIMED_OUT, "within 20 ms");
    for (int i = 0; i < 5; i++, usleep(3000))
        assert_gets_original(client, module, SPVCACHE_TIMED_OUT, "still silent");
    close(listener);
    assert_gives_original(client, module, SPVCACHE_UNAVAILABLE, "no daemon");
}

START_TEST(requests_that_cannot_be_sent_are_refused_by_name)
{
    TestBytes huge = {module.data, (size_t)PROTOCOL_MAX_MODULE + 4};
    assert_gives_original(NULL, huge, SPVCACHE_INVALID, "64 MiB");
    assert_gives_original(NULL, (TestBytes){NULL, 20}, SPVCACHE_INVALID, "no code");
    SpvcacheRequest request = request_for(module);
    request.flags = UINT64_C(1) << 40;
    SpvcacheResult result = {.struct_size = sizeof result};
    spvcache_get(NULL, &request, &result);
    assert_original(&result, module, SPVCACHE_FAILED, "newer library");
}

/* So that the library does not take itself for root. */
static uid_t uid_disguise;

__attribute__((visibility("default"))) uid_t geteuid(void)
{
    return (uid_t)syscall(SYS_geteuid) + uid_disguise;
}

START_TEST(another_users_socket_is_sent_nothing)
{
    test_become_root();
    const char *folder = test_temp_dir();
    const char *path = test_format("%s/socket", folder);
    ck_assert_int_eq(chmod(folder, 01777), 0);
    int listener = listen_at(path, 8);
    ck_assert(seteuid(NOBODY) == 0 && listen(listener, 8) == 0 && seteuid(0) == 0);

    assert_gives_original(open_client(path, 1000), module, SPVCACHE_FAILED, "another user");
    char byte = 0;
    ck_assert_int_eq(recv(accept(listener, NULL, NULL), &byte, 1, 0), 0);
}

/* The socket is run/spvcache/socket. `change` is a command that root runs on those folders. */
static const struct {
    const char *change;
    uid_t daemon;
    bool trusted;
} places[] = {
    {"true", NOBODY, true},
    {"chmod 1777 run", NOBODY, true},
    {"chmod 777 run", NOBODY, false},
    {"chmod 775 run/spvcache", NOBODY, false},
    {"chown 65534 run", NOBODY, false},
    {"chown 65534 run/spvcache", NOBODY, false},
    {"mv run real; ln -s real run; chown -h 65534 run", NOBODY, false},
    {"mv run real; ln -s real run; chown 65534 real", NOBODY, false},
    {"chmod 777 run/spvcache", 0, true},
};

START_TEST(another_users_daemon_is_trusted_only_if_root_vouches_for_it)
{
    test_become_root();
    ck_assert_int_eq(chdir(test_temp_dir()), 0);
    test_script_ok(test_format("umask 022; mkdir -p run/spvcache; %s", places[_i].change), NULL);
    /* The folders above this one may be another user's. */
    int root = open("/", O_PATH | O_CLOEXEC);
    ck_assert_int_eq(chroot("."), 0);
    const char *path = "/run/spvcache/socket";
    int listener = listen_at(path, 8);
    ck_assert(seteuid(places[_i].daemon) == 0 && listen(listener, 8) == 0 && seteuid(0) == 0);
    uid_disguise = 1;

    bool trusted = places[_i].trusted;
    assert_gives_original(open_client(path, 1), module,
                          trusted ? SPVCACHE_TIMED_OUT : SPVCACHE_FAILED,
                          trusted ? "1 ms" : "another user");
    ck_assert(fchdir(root) == 0 && chroot(".") == 0);
}

TCase *faults_case(void)
{
    TCase *tests = test_case("faults");
    tcase_add_test(tests, without_a_daemon_the_reason_names_the_socket);
    tcase_add_test(tests, a_reply_may_come_a_byte_at_a_time);
    tcase_add_test(tests, a_reply_cut_short_anywhere_gives_the_original);
    tcase_add_test(tests, a_wrong_reply_gives_the_original);
    tcase_add_test(tests, a_newer_daemons_result_is_used_only_if_its_status_is_known);
    tcase_add_loop_test(tests, an_error_of_a_newer_daemon_gives_the_original, 0, 2);
    tcase_add_loop_test(tests, a_refusal_is_passed_on, 0, 2);
    tcase_add_test(tests, sending_and_connecting_have_deadlines);
    tcase_add_test(tests, a_full_backlog_costs_one_deadline_until_the_daemon_is_gone);
    tcase_add_test(tests, requests_that_cannot_be_sent_are_refused_by_name);
    tcase_add_test(tests, another_users_socket_is_sent_nothing);
    tcase_add_loop_test(tests, another_users_daemon_is_trusted_only_if_root_vouches_for_it, 0,
                        TEST_COUNT(places));
    return tests;
}
