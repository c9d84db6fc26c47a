/* The library with failing calls, against a real daemon that has none. */
#include "clients/lib/control.h"
#include "clients/lib/deny.h"
#include "clients/lib/warm_up.h"
#include "tests/inject/inject.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { PATIENT_MS = 60000 };
enum { BY_CODE, BY_TICKET, BY_LAPSED_TICKET, VARIANT, REQUEST_COUNT };

static SpvcacheConfig config;
static SpvcacheRequest requests[REQUEST_COUNT];
static SpvcacheResult expected[REQUEST_COUNT];

static void check_result(int index, SpvcacheResult *result, bool may_fail)
{
    if (result->status == SPVCACHE_OPTIMIZED) {
        EXPECT(result->size == expected[index].size);
        EXPECT(memcmp(result->code, expected[index].code, result->size) == 0);
    } else {
        EXPECT(may_fail && fault_is_error());
        EXPECT(result->status == SPVCACHE_FAILED || result->status == SPVCACHE_UNAVAILABLE);
        EXPECT(result->code == requests[index].code && result->size == requests[index].size);
        EXPECT(result->reason[0] != '\0');
    }
    spvcache_release(result);
}

static void get_each(SpvcacheClient *client, bool may_fail)
{
    for (int i = 0; i < REQUEST_COUNT; i++) {
        SpvcacheResult result = {.struct_size = sizeof result};
        errno = EDOM;
        spvcache_get(client, &requests[i], &result);
        EXPECT(errno == EDOM);
        check_result(i, &result, may_fail);
    }
}

static void get_many(SpvcacheClient *client, bool may_fail)
{
    SpvcacheResult results[REQUEST_COUNT] = {{.struct_size = sizeof *results}};
    spvcache_get_many(client, requests, results, REQUEST_COUNT);
    for (int i = 0; i < REQUEST_COUNT; i++)
        check_result(i, &results[i], may_fail);
}

static void note_entries(void *entries, const ProtocolStat *stat)
{
    if (protocol_is_text(stat->name, "entries"))
        *(uint64_t *)entries = stat->number;
}

static void control(SpvcacheClient *client, bool may_fail)
{
    for (int call = 0; call < 3; call++) {
        Attempt attempt = attempt_begin(PATIENT_MS);
        WarmUpState state = {0};
        ControlReply reply = {0};
        bool done = call == 0   ? control_stats(client, note_entries, &state.entries, &attempt)
                    : call == 1 ? warm_up_begin(client, &state, &attempt)
                                : deny_ask(client, PROTOCOL_DENY_LIST, NULL, &reply, &attempt);
        free(reply.body);
        EXPECT(done || (may_fail && fault_is_error() && attempt.reason[0] != '\0'));
        EXPECT(!done || (call < 2 ? state.entries == 2 : reply.size == 0));
    }
}

static void use_client(void (*use)(SpvcacheClient *, bool may_fail))
{
    fault_begin();
    SpvcacheClient *client = spvcache_open(&config);
    use(client, true);
    fault_end();
    EXPECT(client || fault_fired());
    if (client)
        use(client, false);
    spvcache_close(client);
    fault_excuse_descriptor("fstat64"); /* one that cannot be identified may be the host's by now */
}

static void run_get(void)
{
    use_client(get_each);
}

static void run_get_many(void)
{
    use_client(get_many);
}

static void run_control(void)
{
    use_client(control);
}

static void prepare_requests(void)
{
    static const uint32_t value = 3;
    static const SpvcacheMapEntry entry = {0, 0, sizeof value};
    static const SpvcacheSpecialization values = {1, &entry, sizeof value, &value};
    TestBytes module = test_read_file(test_built("tests/variants.spv"));
    SpvcacheClient *client = spvcache_open(&config);
    for (int i = 0; i < REQUEST_COUNT; i++) {
        requests[i] = (SpvcacheRequest){sizeof *requests, .code = module.data, .size = module.size,
                                        .specialization = i == VARIANT ? &values : NULL};
        expected[i].struct_size = sizeof *expected;
        ck_assert_int_eq(spvcache_get(client, &requests[i], &expected[i]), SPVCACHE_OPTIMIZED);
    }
    requests[BY_TICKET].ticket = expected[BY_TICKET].ticket;
    requests[BY_LAPSED_TICKET].ticket.bytes[0] = 1;
    spvcache_close(client);
}

#define CALLS "calloc malloc socket fstat64 connect getsockopt setsockopt sendmsg poll recvmsg"

static void sweep_client(const char *socket_path)
{
    config = (SpvcacheConfig){sizeof config, socket_path, "tests", PATIENT_MS, 0};
    prepare_requests();
    sweep(&(Scenario){"get", run_get, CALLS, 100, 1});
    sweep(&(Scenario){"get_many", run_get_many, CALLS, 60, 1});
    sweep(&(Scenario){"control", run_control, CALLS, 50, 1});
}

START_TEST(client_survives_each_failed_call)
{
    with_daemon(sweep_client);
}
END_TEST

TCase *client_case(void)
{
    TCase *tcase = test_case("client");
    tcase_add_test(tcase, client_survives_each_failed_call);
    return tcase;
}
