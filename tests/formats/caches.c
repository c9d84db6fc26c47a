/* Opens the recorded caches: as the optimizer that filled them, and as today's. */
#include "tests/formats/formats.h"

#include "store/store.h"
#include "tools/warm/marks.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { OWNER = 0, CAP = 4 << 20 };

static Store *open_store(const Recording *recording, uint64_t optimizer_version)
{
    Store *store = NULL;
    char message[STORE_MESSAGE_SIZE] = "";
    StoreConfig config = {
        .directory = recording->cache, .max_size = CAP, .optimizer_version = optimizer_version};
    ck_assert_int_eq(store_open(&config, &store, message), STORE_OPENED);
    ck_assert_str_eq(message, "");
    StoreStats stats;
    store_stats(store, OWNER, &stats);
    ck_assert_uint_eq(stats.entries, recording->facts.entries);
    ck_assert_uint_eq(stats.bytes, recording->facts.bytes);
    ck_assert(!recording->facts.generation || stats.generation == recording->facts.generation);
    return store;
}

static void assert_parts(StoreParts parts, ProtocolBytes expected)
{
    ck_assert_uint_eq(parts.size, expected.size);
    const char *at = expected.data;
    for (size_t i = 0; i < parts.count; at += parts.parts[i++].iov_len) {
        ck_assert(memcmp(parts.parts[i].iov_base, at, parts.parts[i].iov_len) == 0);
    }
}

static bool was_stored(const Exchange *exchange)
{
    const ProtocolResult *result = &exchange->reply.result;
    return result->status <= PROTOCOL_UNCHANGED && protocol_has_ticket(&result->ticket);
}

static bool was_denied(const Exchange *exchange)
{
    return exchange->reply.result.flags & PROTOCOL_USER_DENIED;
}

static StoreKey key_of(const Exchange *exchange)
{
    ProtocolBytes module = exchange->module;
    return (StoreKey){.owner = OWNER,
                      .module = {module.data, module.size},
                      .hash = store_hash(module.data, module.size),
                      .request = {exchange->request.options.data, exchange->request.options.size}};
}

static void assert_entry(Store *store, const Exchange *exchange)
{
    const ProtocolResult *result = &exchange->reply.result;
    StoreKey key = key_of(exchange);
    StoreHit hit;
    ck_assert_int_eq(store_get(store, &key, STORE_USE_APPLICATION, &hit), STORE_HIT);
    ck_assert_int_eq(hit.outcome,
                     result->status == PROTOCOL_OPTIMIZED ? STORE_OPTIMIZED : STORE_UNCHANGED);
    ck_assert_uint_eq(hit.optimizer_nanoseconds, result->nanoseconds);
    ck_assert_uint_eq(hit.reason.size, result->reason.size);
    ck_assert(hit.reason.size == 0 ||
              memcmp(hit.reason.data, result->reason.data, hit.reason.size) == 0);
    ck_assert_uint_eq(hit.code.size, hit.outcome == STORE_OPTIMIZED ? result->output_size : 0);
    if (!(exchange->request.flags & PROTOCOL_NO_CODE)) {
        assert_parts(hit.code, result->code);
    }
    StoreParts original;
    ck_assert(store_get_original(store, OWNER, hit.ticket, &original));
    assert_parts(original, exchange->module);

    StoreKey by_ticket = {.owner = OWNER, .ticket = hit.ticket, .request = key.request};
    ck_assert_int_eq(store_get(store, &by_ticket, STORE_USE_APPLICATION, &hit), STORE_HIT);
    ck_assert_uint_eq(hit.module_size, exchange->module.size);
}

START_TEST(every_entry_is_as_it_was_answered)
{
    const Recording *recording = recording_open(_i);
    Store *store = open_store(recording, recording->facts.optimizer_version);
    int checked = 0;
    for (int i = recording->first_kept; i < recording->count; i++) {
        if (was_stored(&recording->exchanges[i])) {
            assert_entry(store, &recording->exchanges[i]);
            checked++;
        }
    }
    ck_assert_int_ge(checked, 6);
    store_release(store);
    store_close(store);
    store_close(open_store(recording, recording->facts.optimizer_version + 1));
}

/* The entries are root's, which anybody else becomes in a namespace. */
static Daemon start_as_owner(const Recording *recording)
{
    Daemon daemon = daemon_prepare();
    const char *const *command =
        TEST_ARGS("unshare", "--map-root-user", test_built("spvcached"), "--socket", daemon.socket,
                  "--cache-dir", recording->cache, "--workers", "1");
    daemon.pid = test_spawn(geteuid() == OWNER ? command + 2 : command, daemon.log);
    daemon.fd = client_connect(daemon.socket);
    return daemon;
}

/* Whether the answer is a hit depends on whether the optimizer has changed, and redone it yet. */
static void ask_by_old_ticket(int fd, const Exchange *exchange)
{
    ProtocolRequest request = exchange->request;
    request.ticket = exchange->reply.result.ticket;
    request.code = (ProtocolBytes){0};
    request.warm_up = 0;
    Reply reply = client_ask(fd, request);
    assert_same_result(exchange, reply, reply.result.flags & PROTOCOL_HIT);
    ck_assert_mem_eq(&reply.result.ticket, &request.ticket, sizeof request.ticket);
}

static void assert_reply_repeats(int fd, const Exchange *exchange)
{
    client_write(fd, exchange->frame.data, exchange->frame.size);
    ProtocolBytes body = client_receive(fd).body;
    ck_assert_uint_eq(body.size, exchange->reply.body.size);
    ck_assert_mem_eq(body.data, exchange->reply.body.data, body.size);
}

START_TEST(todays_daemon_honours_the_tickets_and_the_denials)
{
    const Recording *recording = recording_open(_i);
    Daemon daemon = start_as_owner(recording);
    ck_assert_uint_eq(client_stat(daemon.fd, "entries"), recording->facts.entries);
    for (int i = recording->first_kept; i < recording->count; i++) {
        const Exchange *exchange = &recording->exchanges[i];
        uint8_t type = exchange->reply.header.type;
        if (was_denied(exchange)) {
            assert_same_result(exchange, client_ask(daemon.fd, exchange->request),
                               exchange->reply.result.flags);
        } else if (was_stored(exchange)) {
            ask_by_old_ticket(daemon.fd, exchange);
        } else if (type == PROTOCOL_DENIALS || type == PROTOCOL_ORIGINAL) {
            assert_reply_repeats(daemon.fd, exchange);
        }
    }
    ProtocolBytes flushed = client_command(daemon.fd, PROTOCOL_FLUSH).body;
    ck_assert_uint_eq(stat_number(flushed, "entries"), recording->facts.entries);
    ck_assert_uint_eq(client_stat(daemon.fd, "damaged"), 0);
    daemon_stop(&daemon);
}

/* A mark's name comes from a path where it was recorded, so it takes that of an empty one. */
static void rename_mark(const char *mark, const Source *source, const Options *options)
{
    const char *folder = test_temp_dir();
    setenv("SPVCACHE_DIR", folder, 1);
    ck_assert_int_eq(marks_write(source, options, &(WarmUpState){0}), 0);
    ck_assert_int_eq(rename(mark, test_find_files(folder, ".mark").paths[0]), 0);
}

/* It vouches for other requests than the layer makes now, so skipping by it would leave misses. */
START_TEST(a_mark_of_format_1_counts_as_absent)
{
    const Recording *recording = recording_open(_i);
    TestPaths marks = test_find_files(recording->cache, ".mark");
    ck_assert_uint_eq(marks.count, recording->facts.generation != 0);
    for (size_t i = 0; i < marks.count; i++) {
        const Source source = {0};
        const Options options = {0};
        rename_mark(marks.paths[i], &source, &options);
        WarmUpState cache = {.generation = recording->facts.generation,
                             .optimizer_version = recording->facts.optimizer_version,
                             .entries = recording->facts.entries};
        Contents contents;
        ck_assert(!marks_read(&source, &options, &cache, &contents));
    }
}

TCase *caches_case(void)
{
    TCase *tests = test_case("caches");
    tcase_add_loop_test(tests, every_entry_is_as_it_was_answered, 0, recording_count());
    tcase_add_loop_test(tests, todays_daemon_honours_the_tickets_and_the_denials, 0,
                        recording_count());
    tcase_add_loop_test(tests, a_mark_of_format_1_counts_as_absent, 0, recording_count());
    return tests;
}
