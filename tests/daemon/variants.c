/* Variants of one module: each is an entry, and a worker keeps the module between them. */
#include "tests/daemon/cases.h"

#include <signal.h>

enum { KEPT_SIZE = 20000, SLOTS = 16 };

/* One variant in both its forms. */
typedef struct Variant {
    ProtocolRequest by_code;
    ProtocolRequest by_ticket;
} Variant;

static Variant variant_of(Variant module, uint32_t value)
{
    ProtocolSpec spec = {.id = SEED_SPEC_ID, .size = 4, .value = value};
    module.by_code.options = module.by_ticket.options =
        encode_options((ProtocolOptions){.specs = &spec, .spec_count = 1});
    return module;
}

/* Asks for a first variant, which earns the ticket. */
static Variant introduce(const Daemon *daemon, uint32_t seed, size_t size)
{
    Variant module = variant_of((Variant){.by_code.code = module_of(seed, size)}, 1000);
    Reply reply = client_ask(daemon->fd, module.by_code);
    assert_optimized(reply, module.by_code, MISS);
    module.by_ticket.ticket = reply.result.ticket;
    return module;
}

/* Asks for a new variant by ticket. True if its worker held the module. */
static bool reuses(const Daemon *daemon, Variant module, uint32_t value)
{
    uint64_t before = client_stat(daemon->fd, "reused");
    Variant variant = variant_of(module, value);
    assert_optimized(client_ask(daemon->fd, variant.by_ticket), variant.by_code, MISS);
    return client_stat(daemon->fd, "reused") > before;
}

START_TEST(each_variant_is_an_entry_and_needs_no_module)
{
    Daemon daemon = daemon_start(NULL);
    Variant module = introduce(&daemon, 1, KEPT_SIZE);
    for (uint32_t value = 0; value < 5; value++) {
        ck_assert(reuses(&daemon, module, value));
    }
    ask_and_assert(daemon.fd, variant_of(module, 5).by_code, MISS);
    ck_assert_uint_eq(client_stat(daemon.fd, "reused"), 6);
    ck_assert_uint_eq(client_stat(daemon.fd, "entries"), 7);
    daemon_stop(&daemon);

    daemon_launch(&daemon, NULL);
    ask_and_assert(daemon.fd, variant_of(module, 3).by_code, HIT);
    ck_assert(!reuses(&daemon, module, 6));
    ck_assert(reuses(&daemon, module, 7));
    daemon_stop(&daemon);
}
END_TEST

START_TEST(a_second_form_has_its_module_kept_only_for_an_application)
{
    Daemon daemon = daemon_start(TEST_ARGS("--workers", "1"));
    ProtocolRequest by_code = {.priority = _i, .code = module_of(1, KEPT_SIZE)};
    Variant module = {by_code, {.priority = _i}};
    module.by_ticket.ticket = client_ask(daemon.fd, by_code).result.ticket;
    module.by_ticket.options = encode_options((ProtocolOptions){.flags = PROTOCOL_FOR_DRIVER});
    ck_assert_int_eq(client_ask(daemon.fd, module.by_ticket).result.status, PROTOCOL_OPTIMIZED);
    ck_assert_int_eq(reuses(&daemon, module, 1), _i == PROTOCOL_INTERACTIVE);
    ck_assert(reuses(&daemon, module, 2));
    daemon_stop(&daemon);
}
END_TEST

START_TEST(refused_variant_affects_no_other)
{
    Daemon daemon = daemon_start(NULL);
    Variant module = introduce(&daemon, 1, KEPT_SIZE);
    ProtocolSpec wide = {.id = SEED_SPEC_ID, .size = 8};
    module.by_ticket.options = encode_options((ProtocolOptions){.specs = &wide, .spec_count = 1});
    Reply reply = client_ask(daemon.fd, module.by_ticket);
    ck_assert_int_eq(reply.result.status, PROTOCOL_INVALID);
    ck_assert_contains(reply.text, "takes 4 bytes, not 8");
    ck_assert(reuses(&daemon, module, 3));
    daemon_stop(&daemon);
}
END_TEST

START_TEST(module_that_cannot_be_kept_is_sent_each_time)
{
    Daemon daemon = daemon_start(NULL);
    Variant module = variant_of((Variant){.by_code.code = module_of(1, KEPT_SIZE)}, 1);
    ((uint32_t *)module.by_code.code.data)[6] = 6; /* the capability is now Kernel */
    module.by_ticket.ticket = client_ask(daemon.fd, module.by_code).result.ticket;
    Reply reply = client_ask(daemon.fd, variant_of(module, 2).by_ticket);
    ck_assert_int_eq(reply.result.status, PROTOCOL_UNCHANGED);
    ck_assert_contains(reply.text, "Kernel");
    daemon_stop(&daemon);
}
END_TEST

START_TEST(worker_drops_the_module_longest_unused)
{
    Daemon daemon = daemon_start(NULL);
    Variant favourite = introduce(&daemon, 0, KEPT_SIZE);
    Variant forgotten = introduce(&daemon, 1, KEPT_SIZE + 100);
    for (uint32_t seed = 2; seed <= SLOTS; seed++) {
        introduce(&daemon, seed, KEPT_SIZE + 100 * seed);
        ck_assert(reuses(&daemon, favourite, seed));
    }
    ck_assert(!reuses(&daemon, forgotten, 3));
    ck_assert(reuses(&daemon, forgotten, 5));
    daemon_stop(&daemon);
}
END_TEST

START_TEST(variant_goes_to_the_worker_that_holds_its_module)
{
    Daemon daemon = daemon_start(TEST_ARGS("--workers", "2"));
    pid_t first = daemon_halt_new_worker(&daemon, PROTOCOL_INTERACTIVE);
    client_send(daemon.fd, 1, request_for(1));
    Variant module = introduce(&daemon, 2, KEPT_SIZE);
    kill(first, SIGCONT);
    assert_optimized(client_receive(daemon.fd), request_for(1), MISS);
    ck_assert(reuses(&daemon, module, 3));

    Workers workers = daemon_workers(&daemon);
    kill(workers.pids[workers.pids[0] == first], SIGKILL);
    wait_until(client_stat(daemon.fd, "workers") == 1);
    ck_assert(!reuses(&daemon, module, 5));
    daemon_stop(&daemon);
}
END_TEST

START_TEST(ticket_that_lapses_in_the_queue_is_unknown)
{
    Daemon daemon = daemon_start(TEST_ARGS("--workers", "1"));
    pid_t worker = daemon_halt_new_worker(&daemon, PROTOCOL_INTERACTIVE);
    kill(worker, SIGCONT);
    Variant variant = variant_of(introduce(&daemon, 2, 400), 3);
    kill(worker, SIGSTOP);
    client_send(daemon.fd, 1, request_for(1));
    client_send(daemon.fd, 2, variant.by_ticket);
    client_send(daemon.fd, 2, variant.by_ticket);
    client_send(daemon.fd, 3, variant.by_code);
    ck_assert_uint_eq(client_stat(daemon.fd, "shared"), 1);
    ck_assert_int_eq(client_command(daemon.fd, PROTOCOL_CLEAR).header.type, PROTOCOL_DONE);
    kill(worker, SIGCONT);
    for (int i = 0; i < 4; i++) {
        Reply reply = client_receive(daemon.fd);
        if (reply.header.id == 2) {
            ck_assert_int_eq(reply.result.status, PROTOCOL_UNKNOWN_TICKET);
        } else {
            assert_optimized(reply, reply.header.id == 1 ? request_for(1) : variant.by_code, MISS);
        }
    }
    ck_assert_uint_eq(client_stat(daemon.fd, "unchanged_other"), 0);
    daemon_stop(&daemon);
}
END_TEST

TCase *variants_case(void)
{
    TCase *tests = test_case("variants");
    tcase_add_test(tests, each_variant_is_an_entry_and_needs_no_module);
    tcase_add_loop_test(tests, a_second_form_has_its_module_kept_only_for_an_application, 0,
                        PROTOCOL_PRIORITY_COUNT);
    tcase_add_test(tests, refused_variant_affects_no_other);
    tcase_add_test(tests, module_that_cannot_be_kept_is_sent_each_time);
    tcase_add_test(tests, worker_drops_the_module_longest_unused);
    tcase_add_test(tests, variant_goes_to_the_worker_that_holds_its_module);
    tcase_add_test(tests, ticket_that_lapses_in_the_queue_is_unknown);
    return tests;
}
