/* Connections: many requests at once, bytes in any rhythm, bad frames, and slow readers. */
#include "tests/daemon/cases.h"

#include <signal.h>
#include <sys/socket.h>

START_TEST(many_requests_in_flight_each_get_their_own_reply)
{
    enum { COUNT = 300 }; /* more than one connection may have waiting for jobs */
    Daemon daemon = daemon_start(TEST_ARGS("--workers", "3"));
    for (unsigned flags = MISS; flags <= HIT; flags++) {
        for (uint32_t id = 1; id <= COUNT; id++) {
            client_send(daemon.fd, id, id % 2 ? request_for(id) : warm_up_request_for(id));
        }
        bool answered[COUNT + 1] = {true};
        for (int i = 0; i < COUNT; i++) {
            Reply reply = client_receive(daemon.fd);
            ck_assert(reply.header.id <= COUNT && !answered[reply.header.id]);
            answered[reply.header.id] = true;
            assert_optimized(reply, request_for(reply.header.id), flags);
        }
    }
    ck_assert_int_le(daemon_workers(&daemon).count, 6);
    daemon_stop(&daemon);
}
END_TEST

START_TEST(hit_overtakes_a_miss)
{
    Daemon daemon = daemon_start(NULL);
    ask_and_assert(daemon.fd, request_for(1), MISS);
    pid_t worker = daemon_halt_new_worker(&daemon, PROTOCOL_INTERACTIVE);
    client_send(daemon.fd, 2, request_for(2));
    ask_and_assert(daemon.fd, request_for(1), HIT);
    kill(worker, SIGCONT);
    assert_optimized(client_receive(daemon.fd), request_for(2), MISS);
    daemon_stop(&daemon);
}
END_TEST

START_TEST(frame_may_come_a_byte_at_a_time_and_be_the_last)
{
    Daemon daemon = daemon_start(NULL);
    int slow = client_connect(daemon.socket);
    TestBytes frame = client_frame(1, request_for(1));
    for (size_t i = 0; i < frame.size; i++) {
        client_write(slow, frame.data + i, 1);
        if (i + 1 < frame.size) {
            ck_assert_uint_eq(client_stat(daemon.fd, "misses"), 0);
        }
    }
    shutdown(slow, SHUT_WR);
    assert_optimized(client_receive(slow), request_for(1), MISS);
    client_expect_end(slow);
    daemon_stop(&daemon);
}
END_TEST

START_TEST(module_larger_than_any_socket_buffer)
{
    Daemon daemon = daemon_start(NULL);
    ProtocolRequest request = {.code = module_of(1, 5 << 20)};
    ask_and_assert(daemon.fd, request, MISS);
    ask_and_assert(daemon.fd, request, HIT);
    daemon_stop(&daemon);
    daemon_launch(&daemon, NULL);
    ask_and_assert(daemon.fd, request, HIT);
    daemon_stop(&daemon);
}
END_TEST

START_TEST(client_that_leaves_costs_nothing_but_its_reply)
{
    Daemon daemon = daemon_start(NULL);
    pid_t worker = daemon_halt_new_worker(&daemon, PROTOCOL_INTERACTIVE);
    int leaver = client_connect(daemon.socket);
    client_send(leaver, 1, request_for(1));
    client_send_command(leaver, 2, PROTOCOL_STATS);
    client_write(leaver, client_frame(3, request_for(3)).data, 100);
    wait_until(client_stat(daemon.fd, "jobs") == 1);
    close(leaver);
    ck_assert_uint_eq(client_stat(daemon.fd, "jobs"), 1);
    kill(worker, SIGCONT);
    wait_until(client_stat(daemon.fd, "jobs") == 0);
    ask_and_assert(daemon.fd, request_for(1), HIT);
    daemon_stop(&daemon);
}
END_TEST

/* The daemon is halted while the client sends and leaves. Its first reply then cannot be sent; or,
 * if the client left one unread, the socket reports an error before any byte is read. */
START_TEST(all_that_a_client_sent_before_it_left_is_stored)
{
    enum { COUNT = 140, LARGE = 150 << 10 }; /* more waiters than allowed, and more than one read */
    Daemon daemon = daemon_start(NULL);
    ask_and_assert(daemon.fd, request_for(0), MISS);
    int leaver = client_connect(daemon.socket);
    setsockopt(leaver, SOL_SOCKET, SO_SNDBUF, &(int){1 << 20}, sizeof(int));
    if (_i) {
        char byte;
        client_send_command(leaver, 1, PROTOCOL_STATS);
        ck_assert_int_eq(recv(leaver, &byte, 1, 0), 1);
    }
    test_halt(daemon.pid);
    for (uint32_t seed = 0; seed < COUNT; seed++) {
        client_send(leaver, seed + 1, request_for(seed));
    }
    ProtocolRequest large = {.code = module_of(0, LARGE)};
    client_send(leaver, COUNT + 1, large);
    close(leaver);
    kill(daemon.pid, SIGCONT);
    wait_until(client_stat(daemon.fd, "entries") == COUNT + 1);
    ask_and_assert(daemon.fd, large, HIT);
    daemon_stop(&daemon);
}
END_TEST

static const struct {
    char bytes[32];
    size_t size;
    ProtocolError error;
    bool closes;
} bad_frames[] = {
    {"#version 450\nvoid main() {}", 27, PROTOCOL_BAD_MAGIC, true},
    {"SPVC\2\2\0\0\1\0\0\0\0\0\0\0", 16, PROTOCOL_BAD_VERSION, true},
    {"SPVC\1\1\0\0\1\0\0\0\0\0\0\x10", 16, PROTOCOL_TOO_LARGE, true},
    {"SPVC\1\1\0\0\1\0\0\0\3\0\0\0abc", 19, PROTOCOL_MALFORMED, false},
    {"SPVC\1\x55\0\0\1\0\0\0\0\0\0\0", 16, PROTOCOL_UNSUPPORTED, false},
    {"SPVC\1\2\1\0\1\0\0\0\0\0\0\0", 16, PROTOCOL_UNSUPPORTED, false},
    {"SPVC\1\4\0\0\1\0\0\0\3\0\0\0app", 19, PROTOCOL_UNSUPPORTED, false},
};

START_TEST(bad_frames_get_an_error_and_the_daemon_carries_on)
{
    Daemon daemon = daemon_start(NULL);
    ProtocolRequest request = request_for(1);
    ask_and_assert(daemon.fd, request, MISS);
    for (int i = 0; i < TEST_COUNT(bad_frames); i++) {
        int fd = client_connect(daemon.socket);
        client_write(fd, bad_frames[i].bytes, bad_frames[i].size);
        Reply reply = client_receive(fd);
        ck_assert_int_eq(reply.error, bad_frames[i].error);
        ck_assert_str_eq(reply.text, protocol_error_text(reply.error));
        if (bad_frames[i].closes) {
            client_expect_end(fd);
        }
        ask_and_assert(bad_frames[i].closes ? daemon.fd : fd, request, HIT);
    }
    request.options = protocol_text("junk");
    ck_assert_int_eq(client_ask(daemon.fd, request).error, PROTOCOL_MALFORMED);
    daemon_stop(&daemon);
}
END_TEST

START_TEST(slow_reader_holds_up_only_itself)
{
    enum { COUNT = 200, MODULE_SIZE = 200000 };
    Daemon daemon = daemon_start(NULL);
    Reply first = client_ask(daemon.fd, (ProtocolRequest){.code = module_of(1, MODULE_SIZE)});
    ck_assert_uint_ge(first.result.code.size, MODULE_SIZE);
    int slow = client_connect(daemon.socket);
    for (uint32_t id = 1; id <= COUNT; id++) {
        client_send(slow, id, (ProtocolRequest){.ticket = first.result.ticket});
    }
    wait_until(client_stat(daemon.fd, "hits") > 0);
    ask_and_assert(daemon.fd, request_for(2), MISS);
    ck_assert_uint_lt(client_stat(daemon.fd, "hits"), COUNT / 4);

    for (uint32_t id = 1; id <= COUNT; id++) {
        Reply reply = client_receive(slow);
        ck_assert(reply.header.id == id && reply.result.code.size == first.result.code.size);
        ck_assert_mem_eq(reply.result.code.data, first.result.code.data, first.result.code.size);
    }
    daemon_stop(&daemon);
}
END_TEST

START_TEST(full_pool_stalls_its_misses_until_there_is_room)
{
    enum { CLIENTS = 5, MODULE_SIZE = 33 << 20, ADMITTED = 4 };
    Daemon daemon = daemon_start(TEST_ARGS("--workers", "1"));
    pid_t worker = daemon_halt_new_worker(&daemon, PROTOCOL_WARM_UP);
    ProtocolBytes zeros = {test_alloc(MODULE_SIZE), MODULE_SIZE};
    TestBytes frame =
        client_frame(1, (ProtocolRequest){.priority = PROTOCOL_WARM_UP, .code = zeros});
    int clients[CLIENTS];
    for (int i = 0; i < CLIENTS; i++) {
        frame.data[frame.size - 1] = (char)i;
        clients[i] = client_connect(daemon.socket);
        client_write(clients[i], frame.data, frame.size);
    }
    wait_until(client_stat(daemon.fd, "jobs") == ADMITTED);
    ask_and_assert(daemon.fd, request_for(1), MISS);
    ck_assert_uint_eq(client_stat(daemon.fd, "jobs"), ADMITTED);
    ProtocolRequest not_waiting = warm_up_request_for(2);
    not_waiting.flags = PROTOCOL_NO_WAIT;
    ck_assert_int_eq(client_ask(daemon.fd, not_waiting).result.status, PROTOCOL_PENDING);
    kill(worker, SIGCONT);
    for (int i = 0; i < CLIENTS; i++) {
        ck_assert_int_eq(client_receive(clients[i]).result.status, PROTOCOL_INVALID);
    }
    daemon_stop(&daemon);
}
END_TEST

TCase *streams_case(void)
{
    TCase *tests = test_case("streams");
    tcase_add_test(tests, many_requests_in_flight_each_get_their_own_reply);
    tcase_add_test(tests, hit_overtakes_a_miss);
    tcase_add_test(tests, frame_may_come_a_byte_at_a_time_and_be_the_last);
    tcase_add_test(tests, module_larger_than_any_socket_buffer);
    tcase_add_test(tests, client_that_leaves_costs_nothing_but_its_reply);
    tcase_add_loop_test(tests, all_that_a_client_sent_before_it_left_is_stored, 0, 2);
    tcase_add_test(tests, bad_frames_get_an_error_and_the_daemon_carries_on);
    tcase_add_test(tests, slow_reader_holds_up_only_itself);
    tcase_add_test(tests, full_pool_stalls_its_misses_until_there_is_room);
    return tests;
}
