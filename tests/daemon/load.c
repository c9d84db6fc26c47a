/* Crowds, and clients that stall or are greedy: honest ones are served, within fixed bounds. */
#include "daemon/jobs/job.h"
#include "tests/daemon/cases.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/socket.h>

enum { MIB = 1 << 20, MAX_BUFFERED = 256 * MIB };

static void assert_peak_memory_below(const Daemon *daemon, size_t bytes)
{
    ck_assert(!MEMORY_IS_MEASURABLE || daemon_memory(daemon, "VmHWM:") < bytes);
}

static void announce_largest_module(int fd)
{
    uint8_t head[PROTOCOL_HEADER_SIZE];
    ProtocolHeader header = {.type = PROTOCOL_OPTIMIZE, .id = 1, .size = PROTOCOL_MAX_MODULE};
    protocol_encode_header(head, &header);
    client_write(fd, head, sizeof head);
}

static void set_soft_descriptor_limit(pid_t pid, rlim_t count)
{
    struct rlimit limit;
    ck_assert_int_eq(prlimit(pid, RLIMIT_NOFILE, NULL, &limit), 0);
    limit.rlim_cur = count;
    ck_assert_int_eq(prlimit(pid, RLIMIT_NOFILE, &limit, NULL), 0);
}

START_TEST(thousand_clients_are_served_among_those_that_stall)
{
    enum { HONEST = 1000, STALLING = 600, MODULES = 8, TRICKLED = 3 };
    set_soft_descriptor_limit(0, 1024);
    Daemon daemon = daemon_start(TEST_ARGS("--workers", "1"));
    set_soft_descriptor_limit(0, 2048);
    ask_and_assert(daemon.fd, request_for(MODULES), MISS);
    TestBytes slow_frame = client_frame(1, request_for(MODULES));
    int fds[HONEST + STALLING];
    for (int i = 0; i < HONEST + STALLING; i++) {
        fds[i] = client_connect(daemon.socket);
    }
    for (int i = HONEST; i < HONEST + STALLING; i += 3) {
        announce_largest_module(fds[i]);
        client_write(fds[i + 1], slow_frame.data, (size_t)i % slow_frame.size);
        close(fds[i + 1]);
        client_write(fds[i + 2], slow_frame.data, TRICKLED);
    }
    wait_until(client_stat(daemon.fd, "connections") == 1 + HONEST + STALLING / 3 * 2);
    for (int i = 0; i < HONEST; i++) {
        client_send(fds[i], 1, request_for(i % MODULES));
    }
    for (int i = 0; i < HONEST; i++) {
        Reply reply = client_receive(fds[i]);
        assert_optimized(reply, request_for(i % MODULES), reply.result.flags & HIT);
    }
    for (int i = HONEST; i < HONEST + STALLING; i += 3) {
        client_write(fds[i + 2], slow_frame.data + TRICKLED, slow_frame.size - TRICKLED);
        assert_optimized(client_receive(fds[i + 2]), request_for(MODULES), HIT);
    }
    ck_assert_uint_eq(client_stat(daemon.fd, "dropped_connections"), 0);
    ck_assert_uint_le(client_stat(daemon.fd, "buffered_bytes"), MAX_BUFFERED / 4 + MIB);
    assert_peak_memory_below(&daemon, MAX_BUFFERED / 4);
    daemon_stop(&daemon);
}
END_TEST

START_TEST(idle_clients_cannot_use_up_the_descriptors)
{
    Daemon daemon = daemon_start_with_few_descriptors(TEST_ARGS("--workers", "2"));
    int first = daemon.fd;
    for (int i = 0; i < 2 * FEW_DESCRIPTORS; i++) {
        announce_largest_module(client_connect(daemon.socket));
    }
    client_expect_end(first);
    daemon.fd = client_connect(daemon.socket);
    ask_and_assert(daemon.fd, request_for(1), MISS);
    ask_and_assert(daemon.fd, warm_up_request_for(2), MISS);
    ck_assert_int_eq(client_command(daemon.fd, PROTOCOL_FLUSH).header.type, PROTOCOL_STATISTICS);
    ck_assert_int_eq(client_command(daemon.fd, PROTOCOL_CLEAR).header.type, PROTOCOL_DONE);
    daemon_stop(&daemon);
}
END_TEST

START_TEST(newcomer_is_refused_when_all_wait_for_jobs)
{
    Daemon daemon = daemon_start_with_few_descriptors(TEST_ARGS("--workers", "1"));
    pid_t worker = daemon_halt_new_worker(&daemon, PROTOCOL_INTERACTIVE);
    client_send(daemon.fd, 1, request_for(1));
    TestBytes frame = client_frame(1, request_for(1));
    uint8_t stats[PROTOCOL_HEADER_SIZE];
    protocol_encode_header(stats, &(ProtocolHeader){.type = PROTOCOL_STATS, .id = 2});
    ck_assert_uint_eq(client_stat(daemon.fd, "jobs"), 1);
    int fds[FEW_DESCRIPTORS];
    int count = 0;
    Reply reply = {0};
    for (; !reply.error; count++) {
        ck_assert_int_lt(count, FEW_DESCRIPTORS);
        fds[count] = client_connect(daemon.socket);
        send(fds[count], frame.data, frame.size, MSG_NOSIGNAL); /* the refusal may come first */
        send(fds[count], stats, sizeof stats, MSG_NOSIGNAL);
        reply = client_receive(fds[count]);
    }
    ck_assert_str_eq(reply.text, "too many connections");
    kill(worker, SIGCONT);
    for (int i = 0; i + 1 < count; i++) {
        assert_optimized(client_receive(fds[i]), request_for(1), MISS);
    }
    ask_and_assert(client_connect(daemon.socket), request_for(1), HIT);
    daemon_stop(&daemon);
}
END_TEST

static int64_t processor_ms(pid_t pid)
{
    clockid_t clock;
    struct timespec used = {0};
    ck_assert(clock_getcpuclockid(pid, &clock) == 0 && clock_gettime(clock, &used) == 0);
    return used.tv_sec * 1000 + used.tv_nsec / 1000000;
}

/* As when the whole system has run out, which setting some aside cannot prevent. */
START_TEST(without_any_descriptor_it_rests_and_recovers)
{
    enum { WATCHED_MS = 300 };
    Daemon daemon = daemon_start(NULL);
    ask_and_assert(daemon.fd, request_for(1), MISS);
    client_command(daemon.fd, PROTOCOL_FLUSH);
    set_soft_descriptor_limit(daemon.pid, 3);
    int late = client_connect(daemon.socket);
    client_send(late, 1, request_for(1));
    ask_and_assert(daemon.fd, request_for(1), HIT);
    int64_t before = processor_ms(daemon.pid);
    usleep(WATCHED_MS * 1000);
    ck_assert_int_lt(processor_ms(daemon.pid) - before, WATCHED_MS / 5);
    ck_assert_uint_eq(client_stat(daemon.fd, "connections"), 1);
    set_soft_descriptor_limit(daemon.pid, 1024);
    assert_optimized(client_receive(late), request_for(1), HIT);
    daemon_stop(&daemon);
}
END_TEST

START_TEST(half_sent_requests_lose_their_place)
{
    enum { CLIENTS = 112, SIZE = 4 * MIB };
    Daemon daemon = daemon_start(NULL);
    void *zeros = test_alloc(SIZE);
    for (int i = 0; i < CLIENTS; i++) {
        int fd = client_connect(daemon.socket);
        announce_largest_module(fd);
        client_write(fd, zeros, SIZE);
        ck_assert_uint_le(client_stat(daemon.fd, "buffered_bytes"), MAX_BUFFERED);
    }
    ask_and_assert(daemon.fd, (ProtocolRequest){.code = module_of(1, MIB / 4)}, MISS);
    ck_assert_uint_gt(client_stat(daemon.fd, "dropped_connections"), 0);
    assert_peak_memory_below(&daemon, MAX_BUFFERED + 128 * MIB);
    daemon_stop(&daemon);
}
END_TEST

START_TEST(one_result_is_not_copied_for_any_number_who_never_read)
{
    enum { CLIENTS = 80 };
    Daemon daemon = daemon_start(TEST_ARGS("--workers", "1"));
    ProtocolRequest request = {.flags = PROTOCOL_NO_CODE, .code = module_of(1, 8 << 20)};
    ProtocolOptions other = {.specs = &(ProtocolSpec){SEED_SPEC_ID + 1, 4, 1}, .spec_count = 1};
    ProtocolRequest variant = {.ticket = client_ask(daemon.fd, request).result.ticket,
                               .options = encode_options(other)};
    pid_t worker = daemon_halt_new_worker(&daemon, PROTOCOL_INTERACTIVE);
    for (int i = 0; i < CLIENTS; i++) {
        client_send(client_connect(daemon.socket), 1, variant);
    }
    wait_until(client_stat(daemon.fd, "shared") == CLIENTS - 1);
    kill(worker, SIGCONT);
    wait_until(client_stat(daemon.fd, "jobs") == 0);
    ck_assert_uint_gt(client_stat(daemon.fd, "dropped_connections"), 0);
    ask_and_assert(daemon.fd, request_for(2), MISS);
    assert_peak_memory_below(&daemon, MAX_BUFFERED + 128 * MIB);
    daemon_stop(&daemon);
}
END_TEST

START_TEST(deep_pipeline_of_hits_takes_turns_with_others)
{
    enum { DEPTH = 2000 };
    Daemon daemon = daemon_start(NULL);
    ProtocolRequest hit = {.flags = PROTOCOL_NO_CODE,
                           .ticket = client_ask(daemon.fd, request_for(1)).result.ticket};
    int other = client_connect(daemon.socket);
    client_stat(other, "hits");
    client_stat(daemon.fd, "hits"); /* so that the poll reports this one first */
    test_halt(daemon.pid);
    client_send_copies(daemon.fd, client_frame(1, hit), DEPTH);
    client_send_command(other, 1, PROTOCOL_STATS);
    kill(daemon.pid, SIGCONT);
    ck_assert_uint_le(stat_number(client_receive(other).body, "hits"), DEPTH / 4);
    wait_until(client_stat(other, "hits") == DEPTH);
    daemon_stop(&daemon);
}
END_TEST

/* The other's request is counted, so the greedy client's own replies show when it was served. */
START_TEST(pipeline_of_statistics_takes_turns_with_others)
{
    enum { DEPTH = 100, SOON = 10 };
    Daemon daemon = daemon_start(NULL);
    int other = client_connect(daemon.socket);
    ask_and_assert(other, request_for(1), MISS);
    client_stat(daemon.fd, "hits"); /* so that the poll reports this one first */
    test_halt(daemon.pid);
    for (uint32_t id = 1; id <= DEPTH; id++) {
        client_send_command(daemon.fd, id, PROTOCOL_STATS);
    }
    client_send(other, 1, request_for(1));
    kill(daemon.pid, SIGCONT);
    for (int i = 0; i < SOON; i++) {
        client_receive(daemon.fd);
    }
    ck_assert_uint_eq(stat_number(client_receive(daemon.fd).body, "hits"), 1);
    daemon_stop(&daemon);
}
END_TEST

/* The greedy client joins the other's job, so its own replies show when that one ran. */
START_TEST(queue_of_misses_takes_turns_with_others)
{
    enum { DEPTH = 50, OTHER = DEPTH + 1 };
    Daemon daemon = daemon_start(TEST_ARGS("--workers", "1"));
    pid_t worker = daemon_halt_new_worker(&daemon, PROTOCOL_INTERACTIVE);
    for (uint32_t id = 1; id <= DEPTH; id++) {
        client_send(daemon.fd, id, request_for(id));
    }
    ck_assert_uint_eq(client_stat(daemon.fd, "jobs"), DEPTH);
    int other = client_connect(daemon.socket);
    client_send(other, 1, request_for(OTHER));
    ck_assert_uint_eq(client_stat(other, "jobs"), DEPTH + 1);
    client_send(daemon.fd, OTHER, request_for(OTHER));
    ck_assert_uint_eq(client_stat(daemon.fd, "shared"), 1);
    kill(worker, SIGCONT);
    const uint32_t order[] = {1, 2, OTHER, 3};
    for (int i = 0; i < TEST_COUNT(order); i++) {
        ck_assert_uint_eq(client_receive(daemon.fd).header.id, order[i]);
    }
    assert_optimized(client_receive(other), request_for(OTHER), MISS);
    daemon_stop(&daemon);
}
END_TEST

/* Clients that have left count too, or one could queue without end by connecting again. */
START_TEST(user_has_a_limit_on_requests_that_wait)
{
    enum { LIMIT = 8192, EACH = 64 };
    Daemon daemon = daemon_start(TEST_ARGS("--workers", "1"));
    ask_and_assert(daemon.fd, request_for(2), MISS);
    pid_t worker = daemon_halt_new_worker(&daemon, PROTOCOL_INTERACTIVE);
    uint64_t before = client_stat(daemon.fd, "misses");
    for (int i = 0; i < LIMIT / EACH; i++) {
        int fd = client_connect(daemon.socket);
        client_send_copies(fd, client_frame(1, request_for(1)), EACH);
        close(fd);
    }
    wait_until(client_stat(daemon.fd, "misses") == before + LIMIT);
    int late = client_connect(daemon.socket);
    ask_and_assert(late, request_for(2), HIT);
    client_send(late, 1, request_for(3));
    client_stat(daemon.fd, "misses"); /* the poll may have reported this one first */
    ck_assert_uint_eq(client_stat(daemon.fd, "misses"), before + LIMIT);
    kill(worker, SIGCONT);
    assert_optimized(client_receive(late), request_for(3), MISS);
    daemon_stop(&daemon);
}
END_TEST

/* Adds jobs of 1 MiB until there is no room, and returns how many. */
static int fill_lane(Queue *queue, Share *shares, uint32_t owner)
{
    Lane *lane = lane_create(&shares[owner]);
    int count = 0;
    for (; queue_has_room(queue, lane); count++) {
        Job *job = test_alloc(sizeof *job);
        *job = (Job){.item.bytes = MIB, .key.owner = owner};
        queue_add(queue, lane, &job->item);
    }
    lane_abandon(lane);
    return count;
}

START_TEST(queue_leaves_room_and_turns_for_the_next_user)
{
    Queue queue;
    queue_init(&queue);
    enum { GREEDY, NEXT, USERS };
    Share shares[USERS] = {0};
    ck_assert_int_eq(fill_lane(&queue, shares, GREEDY), 64);
    ck_assert_int_eq(fill_lane(&queue, shares, GREEDY), 64);
    ck_assert_int_eq(fill_lane(&queue, shares, GREEDY), 0);
    ck_assert_int_eq(fill_lane(&queue, shares, NEXT), 64);
    for (int i = 0; i < 3 * 64; i++) {
        Job *job = (Job *)queue_first(&queue);
        ck_assert_uint_eq(job->key.owner, i < 2 * 64 && i / 8 % 2 ? NEXT : GREEDY);
        queue_take(&queue, &job->item);
        queue_forget(&queue, &job->item);
    }
    ck_assert(!queue_first(&queue) && queue.bytes == 0);
}
END_TEST

TCase *load_case(void)
{
    TCase *tests = test_case("load");
    tcase_add_test(tests, idle_clients_cannot_use_up_the_descriptors);
    tcase_add_test(tests, newcomer_is_refused_when_all_wait_for_jobs);
    tcase_add_test(tests, without_any_descriptor_it_rests_and_recovers);
    /* The sanitizers make large buffers slow. */
    if (PLAIN_OR_FULL_ROUND) {
        tcase_add_test(tests, thousand_clients_are_served_among_those_that_stall);
        tcase_add_test(tests, half_sent_requests_lose_their_place);
        tcase_add_test(tests, one_result_is_not_copied_for_any_number_who_never_read);
    }
    tcase_add_test(tests, deep_pipeline_of_hits_takes_turns_with_others);
    tcase_add_test(tests, pipeline_of_statistics_takes_turns_with_others);
    tcase_add_test(tests, queue_of_misses_takes_turns_with_others);
    if (PLAIN_OR_FULL_ROUND) {
        tcase_add_test(tests, user_has_a_limit_on_requests_that_wait);
    }
    tcase_add_test(tests, queue_leaves_room_and_turns_for_the_next_user);
    return tests;
}
