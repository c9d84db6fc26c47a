/*
 * A long seeded mix of requests leaves the daemon's memory and descriptors where they were. It has
 * its own reading and writing, since the harness keeps every reply and Check logs every assertion.
 */
#include "tests/daemon/harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

enum { KNOWN = 16, BATCH = 100, BATCHES_PER_CONNECTION = 20, ROOM = 1 << 20 };

typedef enum Kind { BY_MODULE, BY_TICKET, FRESH, HASTY, INVALID, LAPSED, STATS, MALFORMED } Kind;

typedef struct Mix {
    unsigned seed;
    uint32_t fresh_count;
    ProtocolRequest known[KNOWN];
    ProtocolResult expected[KNOWN];
    Kind kinds[BATCH + 1]; /* these two by id */
    int modules[BATCH + 1];
    uint8_t bytes[ROOM];
} Mix;

static Kind pick_kind(Mix *mix)
{
    int roll = rand_r(&mix->seed) % 200;
    return roll <= MALFORMED ? (Kind)roll : roll % 2 ? BY_MODULE : BY_TICKET;
}

static uint8_t *add_request(Mix *mix, uint8_t *at, uint32_t id)
{
    Kind kind = mix->kinds[id] = pick_kind(mix);
    int module = mix->modules[id] = rand_r(&mix->seed) % KNOWN;
    if (kind == STATS || kind == MALFORMED) {
        ProtocolType type = kind == STATS ? PROTOCOL_STATS : PROTOCOL_OPTIMIZE;
        protocol_encode_header(at, &(ProtocolHeader){.type = type, .id = id});
        return at + PROTOCOL_HEADER_SIZE;
    }
    ProtocolRequest request = mix->known[module];
    uint8_t options[64];
    if (kind == FRESH || kind == HASTY) {
        /* A value for a constant that the module lacks: a new entry with the same code. */
        ProtocolSpec spec = {SEED_SPEC_ID + 1, 4, ++mix->fresh_count};
        ProtocolOptions fresh = {.specs = &spec, .spec_count = 1};
        protocol_encode_options(options, &fresh);
        request.options = (ProtocolBytes){options, protocol_options_size(&fresh)};
        request.flags = kind == HASTY ? PROTOCOL_NO_WAIT : 0;
    } else if (kind == INVALID) {
        request.code.size = 8;
    } else if (kind != BY_MODULE) {
        request = (ProtocolRequest){.ticket = mix->expected[module].ticket};
        request.ticket.bytes[PROTOCOL_TICKET_SIZE - 1] ^= kind == LAPSED;
    }
    protocol_encode_request(at, id, &request);
    at += protocol_request_size(&request);
    return request.code.size > 0 ? mempcpy(at, request.code.data, request.code.size) : at;
}

static bool is_right(const Mix *mix, const ProtocolHeader *header)
{
    static const ProtocolStatus statuses[STATS] = {[HASTY] = PROTOCOL_PENDING,
                                                   [INVALID] = PROTOCOL_INVALID,
                                                   [LAPSED] = PROTOCOL_UNKNOWN_TICKET};
    Kind kind = mix->kinds[header->id];
    if (kind == STATS || kind == MALFORMED) {
        return header->type == (kind == STATS ? PROTOCOL_STATISTICS : PROTOCOL_ERROR);
    }
    ProtocolResult result;
    ProtocolBytes code = mix->expected[mix->modules[header->id]].code;
    return header->type == PROTOCOL_RESULT &&
           protocol_decode_result((ProtocolBytes){mix->bytes, header->size}, &result) &&
           result.status == statuses[kind] &&
           (result.status != PROTOCOL_OPTIMIZED ||
            (result.code.size == code.size && !memcmp(result.code.data, code.data, code.size)));
}

static void run_batch(Mix *mix, FILE *connection)
{
    uint8_t *end = mix->bytes;
    for (uint32_t id = 1; id <= BATCH; id++) {
        end = add_request(mix, end, id);
    }
    client_write(fileno(connection), mix->bytes, (size_t)(end - mix->bytes));
    for (int i = 0; i < BATCH; i++) {
        ProtocolHeader header = {0};
        if (fread(mix->bytes, PROTOCOL_HEADER_SIZE, 1, connection) != 1 ||
            protocol_decode_header(mix->bytes, &header) || header.id > BATCH ||
            header.size > ROOM || fread(mix->bytes, header.size, 1, connection) != 1 ||
            !is_right(mix, &header)) {
            ck_abort_msg("a wrong reply, or none: type %d, id %u", header.type, header.id);
        }
    }
}

/* Each connection leaves in the middle of a frame. Returns with the daemon at rest. */
static void run_mix(Mix *mix, const Daemon *daemon, int requests)
{
    for (int done = 0; done < requests; done += BATCH * BATCHES_PER_CONNECTION) {
        FILE *connection = fdopen(client_connect(daemon->socket), "r");
        ck_assert_ptr_nonnull(connection);
        for (int i = 0; i < BATCHES_PER_CONNECTION; i++) {
            run_batch(mix, connection);
        }
        client_write(fileno(connection), "SPVC", 4);
        fclose(connection);
    }
    wait_until(client_stat(daemon->fd, "connections") == 1 && client_stat(daemon->fd, "jobs") == 0);
    client_command(daemon->fd, PROTOCOL_FLUSH);
}

START_TEST(mixed_requests_leave_memory_and_descriptors_flat)
{
    int requests = test_is_torture() ? 10000000 : MEMORY_IS_MEASURABLE ? 60000 : 4000;
    static Mix mix;
    mix.seed = test_seed(1);
    Daemon daemon = daemon_start(TEST_ARGS("--workers", "1", "--max-size", "4M"));
    for (int i = 0; i < KNOWN; i++) {
        mix.known[i] = request_for(i);
        Reply reply = client_ask(daemon.fd, mix.known[i]);
        assert_optimized(reply, mix.known[i], MISS);
        mix.expected[i] = reply.result;
    }
    run_mix(&mix, &daemon, requests / 10);
    size_t memory = daemon_memory(&daemon, "RssAnon:");
    size_t descriptors = daemon_descriptors(&daemon);
    run_mix(&mix, &daemon, requests / 10 * 9);
    ck_assert_uint_eq(daemon_descriptors(&daemon), descriptors);
    size_t after = daemon_memory(&daemon, "RssAnon:");
    if (test_is_torture()) {
        printf("%d requests: %zu KiB, then %zu KiB\n", requests, memory >> 10, after >> 10);
        fflush(stdout);
    }
    /* The store's batches are as large as the disk is slow, and the heap keeps what they freed. */
    ck_assert_uint_le(MEMORY_IS_MEASURABLE ? after : 0,
                      memory + ((test_is_torture() ? 4 : 2) << 20));
    daemon_stop(&daemon);
}
END_TEST

TCase *endurance_case(void)
{
    TCase *tests = test_case("endurance");
    if (test_is_torture()) {
        tcase_set_timeout(tests, 1800);
    }
    tcase_add_test(tests, mixed_requests_leave_memory_and_descriptors_flat);
    return tests;
}
