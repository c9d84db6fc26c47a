/* The mix does its own reading, since the harness keeps every reply and Check logs every assertion.
 */
#include "tests/daemon/mix.h"

#include "protocol/deny.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

enum { KNOWN = 16, MARK = 0x5eed0000, BATCH = 100, MOST_BATCHES = 9, ROOM = 1 << 20 };

/* Results that wait for the writer are memory too, so it is never left far behind. */
enum { CONNECTIONS_PER_FLUSH = 8 };

/* Each kind before HITS is one request in ODDS. The others share the rest. */
enum { ODDS = 300 };

typedef enum Kind {
    NEW_MODULE,
    NEW_VARIANT,
    WITHOUT_WAITING,
    INVALID,
    LAPSED,
    DENIED,
    STATS,
    MALFORMED,
    UNSUPPORTED,
    HITS,
    BY_MODULE = HITS,
    BY_TICKET,
    VARIANT,
    FOR_WARM_UP,
    KIND_COUNT,
} Kind;

typedef enum Ending { CLEANLY, IN_HEADER, IN_BODY, UNREAD, BAD_MAGIC, ENDING_COUNT } Ending;

typedef struct Known {
    ProtocolRequest request;
    ProtocolResult result;
    ProtocolBytes variant_options;
    ProtocolBytes variant_code;
} Known;

typedef struct Asked {
    Kind kind;
    const Known *known;
    uint32_t serial; /* no other request has it */
    bool answered;
} Asked;

struct Mix {
    const Daemon *daemon;
    unsigned seed;
    long answered;
    uint32_t connections;
    uint32_t serials;
    char application[32];
    Known known[KNOWN];
    ProtocolBytes denied;
    Asked asked[BATCH + 1]; /* by id */
    uint8_t bytes[ROOM];
};

static int roll(Mix *mix, int sides)
{
    return rand_r(&mix->seed) % sides;
}

static ProtocolResult learn(const Mix *mix, ProtocolRequest request)
{
    Reply reply = client_ask(mix->daemon->fd, request);
    assert_optimized(reply, request, MISS);
    return reply.result;
}

static void change_denial(const Mix *mix, ProtocolType type)
{
    XXH128_canonical_t hash;
    XXH128_canonicalFromHash(&hash, XXH3_128bits(mix->denied.data, mix->denied.size));
    ProtocolDenyRequest request = {0};
    memcpy(request.hash.bytes, &hash, sizeof hash);
    uint8_t frame[PROTOCOL_SMALL_BUFFER];
    ProtocolHeader header = {.type = type, .id = 1};
    client_write(mix->daemon->fd, frame, protocol_encode_deny_request(frame, header, &request));
    ck_assert_int_eq(client_receive(mix->daemon->fd).header.type, PROTOCOL_DONE);
}

Mix *mix_create(const Daemon *daemon, unsigned seed)
{
    Mix *mix = memset(test_alloc(sizeof *mix), 0, sizeof *mix);
    mix->daemon = daemon;
    mix->seed = seed;
    for (uint32_t i = 0; i < KNOWN; i++) {
        Known *known = &mix->known[i];
        /* The module's constant is then MARK. */
        known->request.code = noisy_module_of(MARK - 2, 300 + 60 * (size_t)i);
        known->result = learn(mix, known->request);
        ProtocolSpec spec = {SEED_SPEC_ID, 4, i + 3};
        ProtocolRequest variant = known->request;
        variant.options = encode_options((ProtocolOptions){.specs = &spec, .spec_count = 1});
        known->variant_options = variant.options;
        known->variant_code = learn(mix, variant).code;
    }
    mix->denied = request_for(1).code;
    change_denial(mix, PROTOCOL_DENY_ADD);
    return mix;
}

/* Gives the constant another default, which the optimizer must carry over. False if it has none. */
static bool replace_word(uint8_t *code, size_t size, uint32_t old, uint32_t replacement)
{
    uint8_t *word = memmem(code, size, &old, sizeof old);
    return word && memcpy(word, &replacement, sizeof replacement);
}

static ProtocolRequest request_of(const Mix *mix, const Asked *asked, uint8_t *options)
{
    ProtocolRequest request = asked->known->request;
    ProtocolRequest by_ticket = {.ticket = asked->known->result.ticket};
    /* A value for a constant that the module lacks: a new entry with the same code. */
    ProtocolSpec spec = {SEED_SPEC_ID + 1, 4, asked->serial};
    ProtocolOptions novel = {.specs = &spec, .spec_count = 1};
    switch (asked->kind) {
    case NEW_VARIANT:
    case WITHOUT_WAITING:
        request = asked->serial % 2 ? request : by_ticket;
        protocol_encode_options(options, &novel);
        request.options = (ProtocolBytes){options, protocol_options_size(&novel)};
        request.flags = asked->kind == WITHOUT_WAITING ? PROTOCOL_NO_WAIT : 0;
        return request;
    case INVALID:
        request.code.size = 8;
        return request;
    case LAPSED:
        by_ticket.ticket.bytes[7] ^= 0x40; /* a time that is yet to come */
        return by_ticket;
    case DENIED:
        return (ProtocolRequest){.code = mix->denied};
    case VARIANT:
        by_ticket.options = asked->known->variant_options;
        return by_ticket;
    case BY_TICKET:
        return by_ticket;
    default:
        request.priority = asked->kind == FOR_WARM_UP ? PROTOCOL_WARM_UP : PROTOCOL_INTERACTIVE;
        return request;
    }
}

static uint8_t *add_request(Mix *mix, uint8_t *at, uint32_t id)
{
    static const uint8_t empty_frames[KIND_COUNT] = {
        [STATS] = PROTOCOL_STATS, [MALFORMED] = PROTOCOL_OPTIMIZE, [UNSUPPORTED] = PROTOCOL_DONE};
    int pick = roll(mix, ODDS);
    Kind kind = (Kind)(pick < HITS ? pick : HITS + pick % (KIND_COUNT - HITS));
    mix->asked[id] = (Asked){kind, &mix->known[roll(mix, KNOWN)], MARK + ++mix->serials, false};
    if (empty_frames[kind]) {
        protocol_encode_header(at, &(ProtocolHeader){.type = empty_frames[kind], .id = id});
        return at + PROTOCOL_HEADER_SIZE;
    }
    uint8_t options[64];
    ProtocolRequest request = request_of(mix, &mix->asked[id], options);
    request.application = protocol_text(mix->application);
    protocol_encode_request(at, id, &request);
    at += protocol_request_size(&request);
    if (request.code.size > 0) {
        memcpy(at, request.code.data, request.code.size);
    }
    if (kind == NEW_MODULE) {
        replace_word(at, request.code.size, MARK, mix->asked[id].serial);
    }
    return at + request.code.size;
}

static size_t prepare_batch(Mix *mix)
{
    uint8_t *end = mix->bytes;
    for (uint32_t id = 1; id <= BATCH; id++) {
        end = add_request(mix, end, id);
    }
    return (size_t)(end - mix->bytes);
}

static bool is_right(const Asked *asked, uint8_t type, uint8_t *body, size_t size)
{
    static const ProtocolStatus statuses[KIND_COUNT] = {[WITHOUT_WAITING] = PROTOCOL_PENDING,
                                                        [INVALID] = PROTOCOL_INVALID,
                                                        [LAPSED] = PROTOCOL_UNKNOWN_TICKET,
                                                        [DENIED] = PROTOCOL_UNCHANGED};
    Kind kind = asked->kind;
    if (kind == STATS || kind == MALFORMED || kind == UNSUPPORTED) {
        return type == (kind == STATS ? PROTOCOL_STATISTICS : PROTOCOL_ERROR);
    }
    ProtocolResult result;
    if (type != PROTOCOL_RESULT || !protocol_decode_result((ProtocolBytes){body, size}, &result) ||
        result.status != statuses[kind]) {
        return false;
    }
    if (result.status != PROTOCOL_OPTIMIZED) {
        return result.code.size == 0;
    }
    ProtocolBytes code = kind == VARIANT ? asked->known->variant_code : asked->known->result.code;
    return result.flags == (kind >= HITS ? HIT : MISS) && result.code.size == code.size &&
           (kind != NEW_MODULE ||
            replace_word(body + size - code.size, code.size, asked->serial, MARK)) &&
           memcmp(result.code.data, code.data, code.size) == 0;
}

static void run_batch(Mix *mix, FILE *connection)
{
    client_write(fileno(connection), mix->bytes, prepare_batch(mix));
    for (int i = 0; i < BATCH; i++, mix->answered++) {
        ProtocolHeader header = {0};
        if (fread(mix->bytes, PROTOCOL_HEADER_SIZE, 1, connection) != 1 ||
            protocol_decode_header(mix->bytes, &header) || header.id == 0 || header.id > BATCH ||
            header.size > ROOM || fread(mix->bytes, header.size, 1, connection) != 1) {
            ck_abort_msg("no reply after %ld", mix->answered);
        }
        Asked *asked = &mix->asked[header.id];
        if (asked->answered || !is_right(asked, header.type, mix->bytes, header.size)) {
            ck_abort_msg("a wrong reply to kind %d after %ld", asked->kind, mix->answered);
        }
        asked->answered = true;
    }
}

static void say_last_words(Mix *mix, int fd)
{
    Ending ending = (Ending)roll(mix, ENDING_COUNT);
    size_t batch = prepare_batch(mix);
    const size_t sizes[ENDING_COUNT] = {[IN_HEADER] = PROTOCOL_HEADER_SIZE / 2,
                                        [IN_BODY] = batch - 1,
                                        [UNREAD] = batch,
                                        [BAD_MAGIC] = PROTOCOL_HEADER_SIZE};
    mix->bytes[0] ^= ending == BAD_MAGIC;
    client_write(fd, mix->bytes, sizes[ending]);
}

static void run_connection(Mix *mix)
{
    FILE *connection = fdopen(client_connect(mix->daemon->socket), "r");
    ck_assert_ptr_nonnull(connection);
    snprintf(mix->application, sizeof mix->application, "game %u", ++mix->connections);
    for (int batches = 1 + roll(mix, MOST_BATCHES); batches > 0; batches--) {
        run_batch(mix, connection);
    }
    say_last_words(mix, fileno(connection));
    fclose(connection);
}

long mix_run_until(Mix *mix, long requests)
{
    while (mix->answered < requests) {
        run_connection(mix);
        if (mix->connections % CONNECTIONS_PER_FLUSH == 0) {
            ck_assert_int_eq(client_command(mix->daemon->fd, PROTOCOL_FLUSH).header.type,
                             PROTOCOL_STATISTICS);
            change_denial(mix, PROTOCOL_DENY_REMOVE);
            change_denial(mix, PROTOCOL_DENY_ADD);
        }
    }
    return mix->answered;
}
