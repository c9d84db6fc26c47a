/* spvcache list and clear, as a user meets them. The suites of the store and daemon go deeper. */
#include "clients/lib/spvcache.h"
#include "tests/cli/cli.h"

static int count_listed(const char *filters)
{
    return count_matches(shell(0, test_format("spvcache list --json %s", filters)).out.data, "\n");
}

/* Has a.spv's generator set to `number`, and asks for it under that name. */
static void ask_as(const char *application, uint8_t number)
{
    TestBytes module = test_read_file("a.spv");
    module.data[8] = (char)number;
    SpvcacheClient *client = spvcache_open(&(SpvcacheConfig){
        .struct_size = sizeof(SpvcacheConfig), .application = application, .timeout_ms = 30000});
    SpvcacheRequest request = {sizeof request, .code = module.data, .size = module.size};
    SpvcacheResult result = {.struct_size = sizeof result};
    ck_assert_int_eq(spvcache_get(client, &request, &result), SPVCACHE_OPTIMIZED);
    spvcache_release(&result);
    spvcache_close(client);
}

START_TEST(list_tells_what_became_of_each_request)
{
    TestRun empty = shell(0, "spvcache list");
    ck_assert_str_eq(empty.out.data, "");
    ck_assert_contains(empty.err.data, "no entries");

    shell(0, "spvcache get a.spv -o b.spv; spvcache warm a.spv --strip-debug --skip ccp;"
             "spvcache deny add a.spv | cut -d' ' -f2 >hash");
    ck_assert_int_eq(count_matches(shell(0, "spvcache list").out.data, "  denied "), 2);
    shell(0,
          "spvcache deny remove a.spv; spvcache list --json >json; spvcache list >text;"
          "grep -q \"^$(<hash)  optimized .* [0-9]*s  spvcache  --strip-debug --skip ccp$\" text");
    const char *plain = shell(0, "grep -F '\"options\": []' json").out.data;
    ck_assert_int_eq(number_in_json(plain, "in_bytes"), sample.size);
    ck_assert_int_eq(number_in_json(plain, "out_bytes"), optimized.size);
    ck_assert_contains(plain, "\"outcome\": \"optimized\", \"reason\": \"\"");
    ck_assert_contains(plain, "\"warmed\": false, \"outdated\": false, \"denied\": false");
    ck_assert_contains(shell(0, "grep ccp json").out.data, "\"warmed\": true");
    ck_assert_int_eq(statistic("hits"), 0);

    shell(0, "spirv-dis a.spv | sed '/OpCapability Shader/a OpExtension \"SPV_unheard_of\"' |"
             "spirv-as --target-env vulkan1.1 -o c.spv -; spvcache get c.spv -o b.spv;"
             "spvcache list | grep ' unchanged .*  # .*SPV_unheard_of'");
    ck_assert_int_eq(count_listed("--hash $(tr a-f A-F <hash)"), 2);
    ck_assert_contains(shell(1, "spvcache list >/dev/full").err.data, "No space left");
}

START_TEST(clear_removes_what_list_shows)
{
    shell(0, "spvcache get a.spv -o b.spv");
    ask_as("game", 101);
    ask_as("game", 102);
    ask_as("game \"2\"\n\033[2J", 103);
    ask_as(NULL, 104);
    ck_assert_contains(shell(0, "spvcache list").out.data, "  game \"2\"\\x0a\\x1b[2J\n");
    ck_assert_int_eq(count_listed("--app game"), 2);
    ck_assert_int_eq(count_listed("--older-than 0s"), 5);
    ck_assert_contains(shell(0, "spvcache list --app Game").err.data, "no entry matches");

    shell(2, "spvcache clear --app ''");
    TestRun none = shell(0, "spvcache clear --app game --older-than 1h;"
                            "spvcache clear --older-than 100000d"); /* before 1970 */
    ck_assert_str_eq(none.out.data, "removed 0 entries\nremoved 0 entries\n");
    ck_assert_str_eq(shell(0, "spvcache clear --app game --older-than 0s").out.data,
                     "removed 2 entries\n");
    ck_assert_str_eq(shell(0, "spvcache stop; spvcache clear --app spvcache").out.data,
                     "removed 1 entry\n");
    ck_assert_str_eq(shell(0, "spvcache clear --json; spvcache clear").out.data,
                     "{\"removed\": 2}\n");
}

START_TEST(many_entries_come_and_go_in_pages)
{
    enum { COUNT = 1100 };
    write_modules("many", COUNT);
    shell(0, "spvcache warm many --passes cfg-cleanup");
    shell(0, "spvcache list | tail -n +2 | cut -c -32 >hashes; LC_ALL=C sort -cu hashes");
    ck_assert_int_eq(count_matches(test_read_file("hashes").data, "\n"), COUNT);
    ck_assert_int_eq(
        number_in_json(shell(0, "spvcache clear --app spvcache --json").out.data, "removed"),
        COUNT);
    ck_assert_int_eq(statistic("entries"), 0);
}

TCase *entries_case(void)
{
    TCase *tests = cli_daemon_case("entries");
    tcase_add_test(tests, list_tells_what_became_of_each_request);
    tcase_add_test(tests, clear_removes_what_list_shows);
    tcase_add_test(tests, many_entries_come_and_go_in_pages);
    return tests;
}
