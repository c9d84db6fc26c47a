/* Reads the recordings, and says each one again to today's daemon. */
#include "tests/formats/formats.h"

#include "protocol/deny.h"

#include <string.h>
#include <sys/socket.h>

static TestPaths archives(void)
{
    return test_find_files("tests/formats", ".tar.xz");
}

int recording_count(void)
{
    size_t count = archives().count;
    return count > 0 ? (int)count : 1; /* so that having none fails */
}

static bool same_bytes(ProtocolBytes a, ProtocolBytes b)
{
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

static TestBytes take_frame(TestBytes *rest, ProtocolHeader *header)
{
    ck_assert_uint_ge(rest->size, PROTOCOL_HEADER_SIZE);
    ck_assert(!protocol_decode_header((const uint8_t *)rest->data, header));
    TestBytes frame = {rest->data, PROTOCOL_HEADER_SIZE + header->size};
    ck_assert_uint_ge(rest->size, frame.size);
    *rest = (TestBytes){rest->data + frame.size, rest->size - frame.size};
    return frame;
}

static Reply take_reply(TestBytes *rest)
{
    ProtocolHeader header;
    TestBytes frame = take_frame(rest, &header);
    int ends[2];
    ck_assert_int_eq(socketpair(AF_UNIX, SOCK_STREAM, 0, ends), 0);
    client_write(ends[0], frame.data, frame.size);
    Reply reply = client_receive(ends[1]);
    close(ends[0]);
    close(ends[1]);
    return reply;
}

static void decode_request(const Recording *recording, Exchange *exchange)
{
    ProtocolBytes body = {exchange->frame.data + PROTOCOL_HEADER_SIZE, exchange->header.size};
    ck_assert(!protocol_decode_request(body, &exchange->request));
    exchange->module = exchange->request.code;
    for (const Exchange *each = recording->exchanges; each < exchange; each++) {
        if (exchange->module.size == 0 &&
            memcmp(&each->reply.result.ticket, &exchange->request.ticket, PROTOCOL_TICKET_SIZE) ==
                0) {
            exchange->module = each->module;
        }
    }
}

Recording *recording_open(int index)
{
    TestPaths found = archives();
    ck_assert_uint_gt(found.count, 0);
    test_require_tool("xz");
    const char *folder = test_temp_dir();
    test_run_ok(TEST_ARGS("tar", "-xmJf", found.paths[index], "-C", folder));
    Recording *recording = test_alloc(sizeof *recording);
    recording->cache = test_format("%s/cache", folder);
    TestBytes facts = test_read_file(test_format("%s/facts", folder));
    ck_assert_uint_eq(facts.size, sizeof recording->facts);
    memcpy(&recording->facts, facts.data, facts.size);

    for (TestBytes rest = test_read_file(test_format("%s/conversation", folder)); rest.size > 0;) {
        ck_assert_int_lt(recording->count, MAX_EXCHANGES);
        Exchange *exchange = &recording->exchanges[recording->count++];
        exchange->frame = take_frame(&rest, &exchange->header);
        exchange->reply = take_reply(&rest);
        if (exchange->reply.header.type == PROTOCOL_RESULT) {
            decode_request(recording, exchange);
        } else if (exchange->header.type == PROTOCOL_CLEAR) {
            recording->first_kept = recording->count;
        }
    }
    return recording;
}

void assert_same_result(const Exchange *exchange, Reply reply, unsigned flags)
{
    const ProtocolResult *recorded = &exchange->reply.result;
    ck_assert_msg(reply.header.type == PROTOCOL_RESULT && reply.result.status == recorded->status &&
                      reply.result.flags == flags,
                  "request %u: status %d, flags %d: %s", exchange->header.id, reply.result.status,
                  reply.result.flags, reply.text);
    ck_assert(protocol_has_ticket(&reply.result.ticket) || !protocol_has_ticket(&recorded->ticket));
    if (recorded->status == PROTOCOL_OPTIMIZED) {
        ProtocolRequest request = exchange->request;
        request.code = exchange->module;
        assert_optimized(reply, request, flags);
    } else {
        ck_assert_uint_eq(reply.result.code.size, 0);
    }
}

static bool has_statistic(ProtocolBytes body, const ProtocolStat *wanted)
{
    for (ProtocolStat stat; protocol_next_stat(&body, &stat);) {
        if (same_bytes(stat.name, wanted->name)) {
            return stat.is_text == wanted->is_text && !stat.row.data == !wanted->row.data;
        }
    }
    return false;
}

/* Statistics may be added, but none may go or change its kind. */
static void assert_same_statistics(ProtocolBytes recorded, ProtocolBytes body)
{
    static const char *const counts[] = {"hits", "misses", "unknown_tickets", "entries",
                                         "max_bytes"};
    for (int i = 0; i < TEST_COUNT(counts); i++) {
        ck_assert_uint_eq(stat_number(body, counts[i]), stat_number(recorded, counts[i]));
    }
    for (ProtocolStat stat; protocol_next_stat(&recorded, &stat);) {
        ck_assert_msg(has_statistic(body, &stat), "no %.*s", (int)stat.name.size,
                      (const char *)stat.name.data);
    }
    ck_assert_uint_eq(recorded.size, 0);
}

static void assert_same_denials(ProtocolBytes recorded, ProtocolBytes body)
{
    for (ProtocolDenial old, new; protocol_next_denial(&recorded, &old);) {
        ck_assert(protocol_next_denial(&body, &new));
        ck_assert_mem_eq(&new.hash, &old.hash, sizeof old.hash);
        ck_assert(new.kind == old.kind &&new.module_size == old.module_size);
        ck_assert(same_bytes(new.text, old.text) && same_bytes(new.application, old.application));
    }
    ck_assert(recorded.size == 0 && body.size == 0);
}

static void assert_same_reply(const Exchange *exchange, Reply reply)
{
    const Reply *recorded = &exchange->reply;
    ck_assert_msg(reply.header.type == recorded->header.type && reply.error == recorded->error,
                  "request %u: type %d: %s", exchange->header.id, reply.header.type, reply.text);
    ck_assert(reply.header.id == recorded->header.id &&
              reply.header.flags == recorded->header.flags);
    if (reply.header.type == PROTOCOL_RESULT) {
        assert_same_result(exchange, reply, recorded->result.flags);
    } else if (reply.header.type == PROTOCOL_STATISTICS) {
        assert_same_statistics(recorded->body, reply.body);
    } else if (reply.header.type == PROTOCOL_DENIALS) {
        assert_same_denials(recorded->body, reply.body);
    } else if (reply.header.type != PROTOCOL_ERROR) {
        ck_assert(same_bytes(reply.body, recorded->body));
    }
}

/* A client repeats what its own daemon gave it, not what the recorded one did. */
static void substitute(Recording *recording, const void *old, const void *new, size_t size)
{
    for (int i = 0; i < recording->count; i++) {
        TestBytes frame = recording->exchanges[i].frame;
        void *place = memmem(frame.data, frame.size, old, size);
        if (place) {
            memcpy(place, new, size);
        }
    }
}

START_TEST(todays_daemon_answers_a_recorded_client_alike)
{
    Recording *recording = recording_open(_i);
    Daemon daemon = daemon_start(TEST_ARGS("--max-size", "4M", "--workers", "1"));
    for (int i = 0; i < recording->count; i++) {
        const Exchange *exchange = &recording->exchanges[i];
        client_write(daemon.fd, exchange->frame.data, exchange->frame.size);
        Reply reply = client_receive(daemon.fd);
        assert_same_reply(exchange, reply);
        if (protocol_has_ticket(&exchange->reply.result.ticket)) {
            substitute(recording, &exchange->reply.result.ticket, &reply.result.ticket,
                       PROTOCOL_TICKET_SIZE);
        } else if (exchange->header.type == PROTOCOL_FLUSH) {
            uint64_t old = stat_number(exchange->reply.body, "clock");
            substitute(recording, &old, &(uint64_t){stat_number(reply.body, "clock")}, sizeof old);
        }
    }
    ck_assert_int_eq(test_wait(daemon.pid), 0);
}

/* So that the recorded daemon would understand today's client. */
START_TEST(todays_client_writes_the_recorded_requests)
{
    const Recording *recording = recording_open(_i);
    int checked = 0;
    for (int i = 0; i < recording->count; i++) {
        const Exchange *exchange = &recording->exchanges[i];
        if (exchange->reply.header.type == PROTOCOL_RESULT) {
            ProtocolRequest request = exchange->request;
            ProtocolOptions options;
            ck_assert(!protocol_decode_options(request.options, &options,
                                               test_alloc(request.options.size)));
            request.options = encode_options(options);
            ck_assert(
                test_bytes_equal(client_frame(exchange->header.id, request), exchange->frame));
            checked++;
        }
    }
    ck_assert_int_ge(checked, 10);
}

int main(void)
{
    TCase *tests = test_case("conversations");
    tcase_add_loop_test(tests, todays_daemon_answers_a_recorded_client_alike, 0, recording_count());
    tcase_add_loop_test(tests, todays_client_writes_the_recorded_requests, 0, recording_count());
    return test_main("formats", TEST_CASES(tests, caches_case(), exports_case()));
}
