/* The requests about entries, on the wire. users.c has the second user. */
#include "tests/daemon/cases.h"

#include <string.h>

static Reply ask(int fd, ProtocolType type, ProtocolEntriesRequest request)
{
    uint8_t frame[PROTOCOL_SMALL_BUFFER];
    ProtocolHeader header = {.type = type, .id = 1};
    client_write(fd, frame, protocol_encode_entries_request(frame, header, &request));
    return client_receive(fd);
}

ProtocolPage entries_page(int fd, ProtocolType type, ProtocolEntriesRequest request)
{
    Reply reply = ask(fd, type, request);
    ProtocolPage page = {0};
    ck_assert(reply.header.type == PROTOCOL_ENTRIES && protocol_decode_page(reply.body, &page));
    return page;
}

static Reply ask_with_body(int fd, ProtocolType type, const void *body, size_t size)
{
    uint8_t head[PROTOCOL_HEADER_SIZE];
    protocol_encode_header(head, &(ProtocolHeader){type, .id = 1, .size = (uint32_t)size});
    client_write(fd, head, sizeof head);
    client_write(fd, body, size);
    return client_receive(fd);
}

Reply entries_original(int fd, ProtocolTicket ticket)
{
    return ask_with_body(fd, PROTOCOL_ENTRIES_ORIGINAL, &ticket, sizeof ticket);
}

static void assert_same(ProtocolBytes a, ProtocolBytes b)
{
    ck_assert(a.size == b.size && memcmp(a.data, b.data, a.size) == 0);
}

START_TEST(an_answer_is_listed_at_once_and_its_original_can_be_had)
{
    Daemon daemon = daemon_start(NULL);
    ProtocolRequest request = {.code = module_of(1, 40 << 10),
                               .application = protocol_text("game"),
                               .options = encode_options((ProtocolOptions){.skip = "ccp"})};
    Reply answer = client_ask(daemon.fd, request);
    assert_optimized(answer, request, MISS);

    ProtocolPage page = entries_page(daemon.fd, PROTOCOL_ENTRIES_LIST, (ProtocolEntriesRequest){0});
    ProtocolEntry entry = {0};
    ck_assert(page.count == 1 && !page.cursor.size && protocol_next_entry(&page.entries, &entry));
    ck_assert(entry.outcome == PROTOCOL_OUTCOME_OPTIMIZED && entry.flags == PROTOCOL_ENTRY_CURRENT);
    ck_assert_uint_eq(entry.module_size, request.code.size);
    ck_assert_uint_eq(entry.output_size, answer.result.code.size);
    ck_assert_uint_eq(entry.optimizer_nanoseconds, answer.result.nanoseconds);
    ck_assert_mem_eq(&entry.ticket, &answer.result.ticket, sizeof entry.ticket);
    assert_same(entry.options, request.options);
    assert_same(entry.application, request.application);
    assert_same(entries_original(daemon.fd, entry.ticket).body, request.code);
    ck_assert_uint_eq(client_stat(daemon.fd, "hits"), 0);

    ProtocolEntriesRequest by_hash = {.selection = {PROTOCOL_BY_HASH, .hash = entry.hash}};
    ck_assert_uint_eq(entries_page(daemon.fd, PROTOCOL_ENTRIES_REMOVE, by_hash).count, 1);
    ck_assert_int_eq(entries_original(daemon.fd, entry.ticket).error, PROTOCOL_NOT_FOUND);
    ask_and_assert(daemon.fd, request, MISS);
    daemon_stop(&daemon);
}
END_TEST

START_TEST(long_options_end_a_page_early)
{
    enum { SPECS = 10000 }; /* two such entries fill a page */
    ProtocolSpec *specs = test_alloc(SPECS * sizeof *specs);
    for (uint32_t i = 0; i < SPECS; i++) {
        specs[i] = (ProtocolSpec){.id = i, .size = 4};
    }
    ProtocolBytes options = encode_options((ProtocolOptions){.specs = specs, .spec_count = SPECS});
    Daemon daemon = daemon_start(NULL);
    for (uint32_t seed = 1; seed <= 3; seed++) {
        ProtocolRequest request = request_for(seed);
        request.options = options;
        ck_assert_int_eq(client_ask(daemon.fd, request).result.status, PROTOCOL_OPTIMIZED);
    }
    ProtocolPage page = entries_page(daemon.fd, PROTOCOL_ENTRIES_LIST, (ProtocolEntriesRequest){0});
    ck_assert(page.count == 2 && page.cursor.size > 0);
    page = entries_page(daemon.fd, PROTOCOL_ENTRIES_LIST,
                        (ProtocolEntriesRequest){.cursor = page.cursor});
    ProtocolEntry entry = {0};
    ck_assert(page.count == 1 && !page.cursor.size && protocol_next_entry(&page.entries, &entry));
    assert_same(entry.options, options);
    daemon_stop(&daemon);
}
END_TEST

START_TEST(a_doubtful_removal_removes_nothing)
{
    const struct {
        ProtocolEntriesRequest request;
        ProtocolError error;
    } doubtful[] = {
        {{.selection = {0}}, PROTOCOL_MALFORMED},
        {{.selection.filters = PROTOCOL_BY_APPLICATION}, PROTOCOL_MALFORMED},
        {{.selection.filters = PROTOCOL_BY_LAST_USE << 1}, PROTOCOL_UNSUPPORTED},
        {{{PROTOCOL_BY_LAST_USE, .used_before = UINT64_MAX}, .cursor = {"", 1}},
         PROTOCOL_MALFORMED},
    };
    Daemon daemon = daemon_start(NULL);
    ask_and_assert(daemon.fd, request_for(1), MISS);
    for (int i = 0; i < TEST_COUNT(doubtful); i++) {
        Reply reply = ask(daemon.fd, PROTOCOL_ENTRIES_REMOVE, doubtful[i].request);
        ck_assert_int_eq(reply.error, doubtful[i].error);
    }
    for (ProtocolType type = PROTOCOL_ENTRIES_LIST; type <= PROTOCOL_ENTRIES_REMOVE; type++) {
        ck_assert_int_eq(client_command(daemon.fd, type).error, PROTOCOL_MALFORMED);
        ck_assert_int_eq(ask_with_body(daemon.fd, type, "\xff\xff\xff\xff", 4).error,
                         PROTOCOL_MALFORMED);
    }
    ask_and_assert(daemon.fd, request_for(1), HIT);
    daemon_stop(&daemon);
}
END_TEST

TCase *entries_case(void)
{
    TCase *tests = test_case("entries");
    tcase_add_test(tests, an_answer_is_listed_at_once_and_its_original_can_be_had);
    tcase_add_test(tests, long_options_end_a_page_early);
    tcase_add_test(tests, a_doubtful_removal_removes_nothing);
    return tests;
}
