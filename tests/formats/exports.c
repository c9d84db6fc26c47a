/* A file that `spvcache export` once wrote still gives the same requests and denials. */
#include "clients/lib/entries.h"
#include "tests/formats/formats.h"

#include <string.h>

#define SAMPLE "13145b699a25657a010ea8fd8b864602"
#define VARIANTS "9904e22661dcb7b48219c8b0a43ec580"

static const ProtocolSpec specs[] = {{1, 4, 9}, {7, 8, 1ULL << 40}};

static const struct {
    const char *hash;
    const char *application;
    ProtocolOptions options;
} exported[] = {
    {SAMPLE, "quake", {0}},
    {SAMPLE, "", {PROTOCOL_STRIP_DEBUG, .passes = "ssa-rewrite,cfg-cleanup"}},
    {VARIANTS, "doom", {PROTOCOL_FREEZE, 32, "main", NULL, "ccp", specs, 2}},
};

static bool tick_off(void *found, const ProtocolEntry *entry)
{
    ck_assert_int_eq(entry->outcome, PROTOCOL_OUTCOME_OPTIMIZED);
    for (int i = 0; i < TEST_COUNT(exported); i++) {
        ProtocolBytes options = encode_options(exported[i].options);
        if (strcmp(protocol_hash_text(entry->hash.bytes).text, exported[i].hash) == 0 &&
            protocol_is_text(entry->application, exported[i].application) &&
            options.size == entry->options.size &&
            (options.size == 0 || memcmp(options.data, entry->options.data, options.size) == 0))
            ++*(int *)found;
    }
    return true;
}

START_TEST(a_version_1_file_is_imported)
{
    Daemon daemon = daemon_start(NULL);
    daemon_run_cli(
        &daemon, 0,
        TEST_ARGS(test_built("spvcache"), "import", "--denials", "tests/formats/export1.spvcache"));
    SpvcacheClient *client = spvcache_open(
        &(SpvcacheConfig){.struct_size = sizeof(SpvcacheConfig), .socket_path = daemon.socket});
    Attempt attempt = attempt_begin(PATIENCE_SECONDS * 1000);
    int found = 0;
    ck_assert(entries_ask_list(client, &(ProtocolSelection){0}, tick_off, &found, &attempt));
    spvcache_close(client);
    ck_assert_int_eq(found, TEST_COUNT(exported));
    ck_assert_uint_eq(client_stat(daemon.fd, "entries"), TEST_COUNT(exported));

    const char *denials = daemon_deny(&daemon, 0, "list").out.data;
    ck_assert_contains(denials, "0123456789abcdef0123456789abcdef");
    ck_assert_contains(denials, "black lakes");
    daemon_stop(&daemon);
}

TCase *exports_case(void)
{
    TCase *tests = test_case("exports");
    tcase_add_test(tests, a_version_1_file_is_imported);
    return tests;
}
