/* spvcache export and import, as a user meets them. */
#include "clients/lib/entries.h"
#include "tests/support/rng.h"
#include "tests/support/shell/shell.h"
#include "tests/transfer/transfer.h"

#include <stdlib.h>
#include <string.h>

#define VARIANT                                                                                    \
    "spvcache get " VARIANTS " --spec 1=-5 --spec 4=0.5 --spec 6=3 --entry main --freeze"          \
    " --for-driver"

static void move_to_another_machine(void)
{
    shell(0, "spvcache stop");
    setenv("SPVCACHE_DIR", test_temp_dir(), 1);
}

static bool describe_entry(void *context, const ProtocolEntry *entry)
{
    const char **text = context;
    *text = test_format("%s\n%s %d %u '%.*s' ", *text, protocol_hash_text(entry->hash.bytes).text,
                        entry->outcome, entry->output_size, (int)entry->application.size,
                        entry->application.size ? (const char *)entry->application.data : "");
    for (size_t i = 0; i < entry->options.size; i++)
        *text = test_format("%s%02x", *text, ((const uint8_t *)entry->options.data)[i]);
    return true;
}

static const char *describe_cache(void)
{
    const char *text = "";
    SpvcacheClient *client = spvcache_open(NULL);
    Attempt attempt = attempt_begin(60000);
    ck_assert(entries_ask_list(client, &(ProtocolSelection){0}, describe_entry, &text, &attempt));
    spvcache_close(client);
    return text;
}

static void ask_as(const char *application, SpvcacheRequest request)
{
    SpvcacheClient *client = spvcache_open(
        &(SpvcacheConfig){sizeof(SpvcacheConfig), .application = application, .timeout_ms = 60000});
    request.struct_size = sizeof request;
    request.code = sample.data;
    request.size = sample.size;
    SpvcacheResult result = {.struct_size = sizeof result};
    ck_assert_int_eq(spvcache_get(client, &request, &result), SPVCACHE_OPTIMIZED);
    spvcache_release(&result);
    spvcache_close(client);
}

static void save(const char *path, TestBytes bytes)
{
    test_write_file(path, bytes.data, bytes.size);
}

/* Copies of the sample that differ in their generator's word. */
static TestBytes draft_of_modules(int count)
{
    TransferWriter writer = draft_begin();
    TestBytes module = joined(sample, (TestBytes){"", 0});
    for (int i = 0; i < count; i++) {
        memcpy(module.data + 8, &i, sizeof i);
        draft_add(&writer, module, "game");
    }
    return draft_end(&writer);
}

START_TEST(another_machine_gets_the_same_cache)
{
    write_modules("many", 40);
    shell(0, "spvcache get many --out-dir out; " VARIANT " -o variant.spv");
    ask_as("q\"uake \xff", (SpvcacheRequest){.entry = "main", .stage = 32, .skip = "ccp"});
    ask_as(NULL, (SpvcacheRequest){.passes = "ssa-rewrite", .flags = SPVCACHE_STRIP_DEBUG});
    ask_as("doom", (SpvcacheRequest){.flags = SPVCACHE_KEEP_DEBUG});
    const char *before = describe_cache();
    const char *json = shell(0, "spvcache export f --json").out.data;
    ck_assert_contains(json, "\"modules\": 42, \"entries\": 44,");
    ck_assert_int_eq(number_in_json(json, "out_bytes"), test_read_file("f").size);
    ck_assert_int_lt(number_in_json(json, "out_bytes"), number_in_json(json, "in_bytes") * 2 / 3);

    move_to_another_machine();
    json = shell(0, "spvcache import f --json").out.data;
    ck_assert_contains(json, "\"result\": \"done\", \"reason\": \"\", \"entries\": 44, "
                             "\"imported\": 44, \"present\": 0,");
    ck_assert_int_eq(statistic("optimized"), 44);
    ck_assert_int_eq(statistic("fallbacks"), 0);
    ck_assert_str_eq(describe_cache(), before);
    ck_assert_contains(shell(0, VARIANT " -o v.spv --json; cmp v.spv variant.spv").out.data,
                       "\"cache\": \"hit\"");
    ck_assert_contains(shell(0, "spvcache export - | tee g | spvcache import -j1 -").out.data,
                       ": 44 already in the cache\n");
    shell(0, "cmp f g");
}

/* The options add up to more than one page of the daemon's list. */
START_TEST(a_shader_with_many_variants_is_written_once_and_in_order)
{
    enum { VARIANT_COUNT = 40, CONSTANTS = 512 };
    TransferWriter writer = draft_begin();
    draft_add_module(&writer, sample);
    ProtocolSpec specs[CONSTANTS];
    for (uint32_t variant = 0; variant < VARIANT_COUNT; variant++) {
        for (uint32_t id = 0; id < CONSTANTS; id++)
            specs[id] = (ProtocolSpec){id, 4, variant};
        ProtocolOptions options = {.specs = specs, .spec_count = CONSTANTS};
        size_t size = protocol_options_size(&options);
        uint8_t *encoded = test_alloc(size);
        protocol_encode_options(encoded, &options);
        writer_add_entry(&writer, &(RecordEntry){.options = {encoded, size}});
    }
    save("f", draft_end(&writer));
    ck_assert_contains(shell(0, "spvcache import f; spvcache export g; cmp f g").out.data,
                       "40 entries of 1 shader ");
}

/* Packing the module once more shows where the cache holds it. */
START_TEST(a_damaged_original_is_left_out_and_counted)
{
    save("f", draft_of_modules(1));
    shell(0, "spvcache import f; spvcache stop");
    Packer packer = {0};
    TestBytes module = joined(sample, (TestBytes){"", 0});
    memset(module.data + 8, 0, 4);
    StoreBytes packed = packer_pack(&packer, PACKING_SMALL, (StoreBytes){module.data, module.size});
    const char *path = test_format("%s/cache.mdb", getenv("SPVCACHE_DIR"));
    TestBytes cache = test_read_file(path);
    char *original = memmem(cache.data, cache.size, packed.data, packed.size);
    ck_assert_ptr_nonnull(original);
    original[packed.size / 2] ^= 1;
    packer_free(&packer);
    save(path, cache);

    const char *json = shell(0, "spvcache export g --json").out.data;
    ck_assert_int_eq(number_in_json(json, "missing"), 1);
    ck_assert_int_eq(number_in_json(json, "entries"), 0);
    ck_assert_contains(shell(0, "spvcache import g").out.data, "0 entries");
}

START_TEST(an_empty_cache_makes_a_whole_file)
{
    ck_assert_contains(shell(0, "spvcache export f").out.data, "0 entries of 0 shaders");
    ck_assert_contains(shell(0, "spvcache import f").out.data, "0 entries");
}

START_TEST(damage_is_told_and_the_rest_is_imported)
{
    TestBytes file = draft_of_modules(9);
    file.data[3] ^= 1;
    memset(file.data + file.size / 2, 0, 8);
    save("f", file);
    TestRun run = shell(1, "spvcache import f");
    ck_assert_contains(run.err.data, "damaged at offset 0; entries lost: 0");
    ck_assert_contains(run.err.data, "entries lost: 1");
    ck_assert_contains(run.out.data, ": 8 imported; 1 more lost to damage\n");
    ck_assert_int_eq(statistic("entries"), 8);

    run = shell(1, "head -c -100 f >g; spvcache import --json - <g");
    ck_assert_contains(run.err.data, "standard input is cut short");
    ck_assert_int_eq(count_matches(run.out.data, "\"event\": \"damage\""), 3);
    ck_assert_contains(run.out.data, "\"result\": \"partial\", \"reason\": \"\", \"entries\": 7,");
}

START_TEST(what_is_no_export_is_refused_without_a_daemon)
{
    save("newer", draft_frame(3, "", 0));
    static const char *const cases[][2] = {
        {"a.spv", "not from 'spvcache export'"},
        {"/dev/zero", "not from 'spvcache export'"},
        {"/dev/null", "it is empty"},
        {"gone", "No such file"},
        {".", "Is a directory"},
        {"newer", "format version 3, which needs a newer spvcache"},
    };
    for (int i = 0; i < TEST_COUNT(cases); i++) {
        TestRun run = shell(1, test_format("spvcache import %s", cases[i][0]));
        ck_assert_contains(run.err.data, cases[i][1]);
        ck_assert_str_eq(run.out.data, "");
    }
    ck_assert_contains(shell(2, "spvcache export").err.data, "no file is given");
    ck_assert_contains(shell(2, "spvcache import a b").err.data, "'b' is a second");
    assert_files("$SPVCACHE_DIR", "");
}

START_TEST(a_failed_import_reads_no_further)
{
    save("f", draft_of_modules(300));
    TestRun run =
        shell(1, "while cat f; do :; done | SPVCACHE_SOCKET=/dev/null/s spvcache import -");
    ck_assert_contains(run.err.data, "cannot import standard input");
}

START_TEST(bad_entries_are_named_and_plant_nothing)
{
    TransferWriter writer = draft_begin();
    draft_add(&writer, (TestBytes){"not a module at all.", 20}, "\033[2J");
    draft_add_module(&writer, sample);
    static const ProtocolBytes options[] = {
        {"\1\0\0\0\4\0\0\0\0\0\0\100", 12}, {"\77\0\0\0\1\0\0\0x", 9}, {"x", 1}, {0}};
    for (int i = 0; i < TEST_COUNT(options); i++)
        writer_add_entry(&writer, &(RecordEntry){.options = options[i]});
    save("f", draft_end(&writer));
    TestRun run = shell(1, "spvcache import f --json");
    ck_assert_int_eq(count_matches(run.err.data, "needs a newer spvcache"), 2);
    ck_assert_contains(run.err.data, "its options are malformed");
    ck_assert_contains(run.out.data, "\"application\": \"\\u001b[2J\"");
    ck_assert_contains(run.out.data,
                       "\"imported\": 1, \"present\": 0, \"denied\": 0, \"invalid\": 4");
    ck_assert_contains(shell(0, "spvcache get a.spv -o b.spv --json").out.data, "\"hit\"");
    assert_holds("b.spv", optimized);
}

START_TEST(damage_and_bad_entries_are_told_in_one_order_by_any_number_of_threads)
{
    enum { MODULES = 1000, DAMAGES = 7 };
    TransferWriter writer = draft_begin();
    for (int i = 0; i < MODULES; i++)
        draft_add(&writer, (TestBytes){(char *)&i, sizeof i}, "game");
    TestBytes file = draft_end(&writer);
    for (size_t i = 1; i <= DAMAGES; i++)
        file.data[file.size * i / (DAMAGES + 1)] ^= 1;
    save("f", file);
    const char *alone = shell(1, "spvcache import f --json -j 1 | grep -v summary").out.data;
    ck_assert_int_eq(count_matches(alone, "\"event\": \"damage\""), DAMAGES);
    ck_assert_int_eq(count_matches(alone, "\"event\": \"invalid\""), MODULES - DAMAGES);
    ck_assert(!strcmp(shell(1, "spvcache import f --json -j 8 | grep -v summary").out.data, alone));
}

START_TEST(denials_are_carried_and_followed_on_request)
{
    shell(0, "spvcache get a.spv -o b.spv; spvcache get a.spv -o b.spv --freeze;"
             "spvcache deny add a.spv --note theirs; spvcache export f");
    move_to_another_machine();
    ck_assert_contains(shell(0, "spvcache import f; spvcache get a.spv -o b.spv").err.data,
                       "denies 1 shader that this cache does not");
    assert_holds("b.spv", optimized);
    ck_assert_contains(
        shell(0, "spvcache import f --denials; spvcache get a.spv -o b.spv").out.data,
        ": 2 denied here; 1 denial added\n");
    assert_holds("b.spv", sample);
    ck_assert_contains(shell(0, "spvcache deny list").out.data, "theirs");
    TestRun run = shell(0, "spvcache deny add a.spv --note ours; spvcache import f;"
                           "spvcache import f --denials; spvcache deny list");
    ck_assert_contains(run.out.data, "ours");
    ck_assert_str_eq(run.err.data, "");
}

START_TEST(a_full_cache_stops_the_import_and_the_advice_works)
{
    save("f", draft_of_modules(3000));
    const char *json = shell(1, "SPVCACHE_MAX_SIZE=1M spvcache import f --json").out.data;
    ck_assert_contains(json, "\"result\": \"cache_full\"");
    ck_assert_int_eq(number_in_json(json, "imported"), statistic("entries"));
    ck_assert_int_eq(number_in_json(json, "imported") + number_in_json(json, "left"), 3000);
    shell(0, test_format("spvcache stop; SPVCACHE_MAX_SIZE=%ld spvcache import f",
                         number_in_json(json, "needed_bytes")));
    ck_assert_int_eq(statistic("entries"), 3000);
}

/* An empty shader with that many instructions of 60 KiB, which stay in its result. */
static TestBytes large_module(size_t count)
{
    char *text = test_format("%061440d", 0);
    Rng rng = {1};
    const char *remarks = "";
    for (size_t i = 0; i < count; i++) {
        for (char *letter = text; *letter; letter++)
            *letter = (char)('0' + rng_below(&rng, 43)); /* which hardly compresses */
        remarks = test_format("%sOpSourceExtension \"%s\"\n", remarks, text);
    }
    return test_assemble(test_format("OpCapability Shader\nOpMemoryModel Logical GLSL450\n"
                                     "OpEntryPoint GLCompute %%1 \"main\"\n"
                                     "OpExecutionMode %%1 LocalSize 1 1 1\n%s"
                                     "%%2 = OpTypeVoid\n%%3 = OpTypeFunction %%2\n"
                                     "%%1 = OpFunction %%2 None %%3\n%%4 = OpLabel\n"
                                     "OpReturn\nOpFunctionEnd\n",
                                     remarks),
                         "vulkan1.1");
}

START_TEST(the_advice_does_not_scale_a_small_entrys_overhead)
{
    TransferWriter writer = draft_begin();
    draft_add(&writer, sample, "game");
    draft_add(&writer, large_module(20), "game");
    save("f", draft_end(&writer));
    const char *json = shell(1, "SPVCACHE_MAX_SIZE=1M spvcache import f --json").out.data;
    long needed = number_in_json(json, "needed_bytes");
    shell(0, test_format("spvcache stop; SPVCACHE_MAX_SIZE=%ld spvcache import f", needed));
    ck_assert_int_lt(needed, 2 * statistic("file_bytes"));
}

START_TEST(what_the_disk_did_not_take_is_not_called_imported)
{
    save("f", draft_of_modules(200));
    const char *json = shell(1, "ulimit -f 200; spvcache import f --json").out.data;
    ck_assert_contains(json, "\"result\": \"failed\"");
    ck_assert_int_lt(statistic("entries"), 200);
    ck_assert_int_eq(number_in_json(json, "imported"), statistic("entries"));
}

START_TEST(a_failed_export_leaves_the_old_file)
{
    write_modules("many", 8);
    shell(0, "spvcache get many --out-dir out; mkdir to; spvcache export to/f; cp to/f old");
    ck_assert_contains(shell(1, "ulimit -f 1; spvcache export to/f").err.data, "File too large");
    ck_assert_contains(shell(1, "spvcache export /dev/full").err.data, "No space left");
    ck_assert_contains(shell(1, "spvcache export gone/f --json").out.data, "\"failed\"");
    shell(0, test_format("kill -STOP %ld; trap 'kill -CONT %ld' EXIT; spvcache export to/f &"
                         "until [ $(ls -A to | wc -l) = 2 ]; do sleep 0.01; done;"
                         "kill $!; wait $! || [ $? = 143 ]",
                         statistic("pid"), statistic("pid")));
    assert_files("to", "f ");
    shell(0, "cmp old to/f");
}

START_TEST(only_an_export_is_replaced)
{
    shell(0, "printf '\\x81FOSSILIZEDB\\0\\0\\0\\6' >game.foz; printf '\\xc0SPV' >short;"
             "ln -s a.spv link; cat * >before");
    static const char *const files[] = {"game.foz", "short", "a.spv", "link"};
    for (int i = 0; i < TEST_COUNT(files); i++)
        ck_assert_contains(shell(1, test_format("spvcache export %s", files[i])).err.data,
                           "is not an export");
    shell(0, "cat a.spv game.foz link short | cmp - before");
    shell(0, "touch f; spvcache export f; spvcache export f; spvcache get a.spv -o b.spv;"
             "spvcache export f; spvcache export f; spvcache export - | cmp - f");
}

START_TEST(an_empty_export_does_not_replace_a_good_one)
{
    shell(0, "spvcache get a.spv -o b.spv; spvcache export f; cp f old; spvcache clear");
    ck_assert_contains(shell(1, "spvcache export f").err.data, "the cache is empty");
    shell(1, "spvcache deny add a.spv; spvcache export f");
    shell(0, "cmp f old; spvcache export denials; spvcache export denials");
    shell(1, "spvcache deny remove a.spv; spvcache export denials");
}

START_TEST(an_export_is_private)
{
    ck_assert_str_eq(shell(0, "umask 0; spvcache export f >/dev/null; stat -c %a f; chmod 644 f;"
                              "spvcache export f >/dev/null; stat -c %a f")
                         .out.data,
                     "600\n600\n");
}

TCase *commands_case(void)
{
    TCase *tests = cli_daemon_case("commands");
    tcase_add_test(tests, another_machine_gets_the_same_cache);
    tcase_add_test(tests, a_shader_with_many_variants_is_written_once_and_in_order);
    tcase_add_test(tests, a_damaged_original_is_left_out_and_counted);
    tcase_add_test(tests, an_empty_cache_makes_a_whole_file);
    tcase_add_test(tests, damage_is_told_and_the_rest_is_imported);
    tcase_add_test(tests, what_is_no_export_is_refused_without_a_daemon);
    tcase_add_test(tests, a_failed_import_reads_no_further);
    tcase_add_test(tests, bad_entries_are_named_and_plant_nothing);
    tcase_add_test(tests, damage_and_bad_entries_are_told_in_one_order_by_any_number_of_threads);
    tcase_add_test(tests, denials_are_carried_and_followed_on_request);
    tcase_add_test(tests, a_full_cache_stops_the_import_and_the_advice_works);
    tcase_add_test(tests, the_advice_does_not_scale_a_small_entrys_overhead);
    tcase_add_test(tests, what_the_disk_did_not_take_is_not_called_imported);
    tcase_add_test(tests, a_failed_export_leaves_the_old_file);
    tcase_add_test(tests, only_an_export_is_replaced);
    tcase_add_test(tests, an_empty_export_does_not_replace_a_good_one);
    tcase_add_test(tests, an_export_is_private);
    return tests;
}
