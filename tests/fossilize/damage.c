/* Damage costs the entry that it hits, and no other. */
#include "tests/fossilize/fixture.h"

#include <endian.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

/* Where the parts of an entry start. */
enum { TAG = 20, STORED_SIZE = 40, FORMAT = 44, CRC = 48, SIZE = 52, PAYLOAD = 56 };

static void patch(const char *path, uint64_t offset, uint32_t value)
{
    TestBytes bytes = test_read_file(path);
    value = htole32(value);
    memcpy(bytes.data + offset, &value, sizeof value);
    test_write_file(path, bytes.data, bytes.size);
}

static void assert_problem(const Reading *reading, FozCause cause, uint64_t offset,
                           const char *message)
{
    ck_assert_int_gt(reading->problem_count, 0);
    ck_assert_contains(reading->problem.message, message);
    ck_assert_contains(reading->problem.message, test_format("offset %" PRIu64 ":", offset));
    ck_assert_int_eq(reading->problem.cause, cause);
    ck_assert_uint_eq(reading->problem.offset, offset);
}

START_TEST(a_cut_anywhere_keeps_the_entries_before_it)
{
    Sample sample = write_sample((FozWriter){.version = 6});
    for (int last = SAMPLE_ENTRIES - 1; last >= 0; last--) {
        const char *kept = sample_text_without(last, SAMPLE_ENTRIES);
        for (uint64_t size = sample.offsets[last + 1]; size-- > sample.offsets[last];) {
            ck_assert_int_eq(truncate(sample.path, (off_t)size), 0);
            Reading reading = read_archive(sample.path, 0);
            ck_assert_str_eq(reading.text, kept);
            ck_assert_int_eq(reading.problem_count, size > sample.offsets[last]);
            if (size > sample.offsets[last])
                assert_problem(&reading, FOZ_CUT_OFF, sample.offsets[last], "cut off");
        }
    }
}
END_TEST

START_TEST(entries_appended_after_a_cut_are_found)
{
    Sample sample = write_sample((FozWriter){.version = 6});
    ck_assert_int_eq(truncate(sample.path, (off_t)sample.offsets[1] + 45 + 30 * _i), 0);
    FozWriter writer = foz_writer_append(sample.path);
    foz_write_module(&writer, 0xe5, &(uint32_t){42}, 4);
    foz_writer_close(&writer);
    Reading reading = read_archive(sample.path, 0);
    ck_assert_str_eq(reading.text,
                     test_format("%s4 e5: 2a\n", sample_text_without(1, SAMPLE_ENTRIES)));
    assert_problem(&reading, FOZ_DAMAGED, sample.offsets[1], "");
}
END_TEST

START_TEST(a_tail_of_zeros_is_one_problem)
{
    Sample sample = write_sample((FozWriter){.version = 6});
    ck_assert_int_eq(truncate(sample.path, 100000), 0);
    Reading reading = read_archive(sample.path, 0);
    ck_assert_str_eq(reading.text, sample_text());
    ck_assert_int_eq(reading.problem_count, 1);
    assert_problem(&reading, FOZ_DAMAGED, sample.offsets[SAMPLE_ENTRIES], "no entry follows");
}
END_TEST

static const struct {
    bool unchecked;
    int field;
    uint32_t value;
    FozCause cause;
    const char *message;
} PATCHES[] = {
    {false, PAYLOAD + 20, 0, FOZ_DAMAGED, "bad checksum"},
    {false, CRC, 1, FOZ_DAMAGED, "bad checksum"},
    {true, PAYLOAD, 0, FOZ_DAMAGED, "compressed data is damaged"},
    {false, TAG, 0, FOZ_DAMAGED, "header is damaged; the next entry is at"},
    {false, FORMAT, 3, FOZ_DAMAGED, "unknown compression format 3"},
    {false, FORMAT, 1, FOZ_DAMAGED, "sizes disagree"},
    {false, STORED_SIZE, UINT32_MAX, FOZ_DAMAGED, "size is wrong; the next entry is at"},
    {false, STORED_SIZE, 0, FOZ_DAMAGED, "sizes disagree"},
    {false, STORED_SIZE, 333, FOZ_DAMAGED, "bad checksum"},
    {false, SIZE, 0, FOZ_DAMAGED, "more than the 0 bytes"},
    {false, SIZE, 9000, FOZ_DAMAGED, "less than the 9000 bytes"},
    {false, SIZE, 8 << 20, FOZ_DAMAGED, "sizes disagree"},
    {false, SIZE, UINT32_MAX, FOZ_TOO_LARGE, "limit of"},
};

START_TEST(a_damaged_field_costs_one_entry)
{
    for (int lost = 0; lost < 3; lost++) {
        Sample sample = write_sample((FozWriter){.version = 6, .unchecked = PATCHES[_i].unchecked});
        patch(sample.path, sample.offsets[lost] + PATCHES[_i].field, PATCHES[_i].value);
        Reading reading = read_archive(sample.path, 0);
        ck_assert_str_eq(reading.text, sample_text_without(lost, lost + 1));
        assert_problem(&reading, PATCHES[_i].cause, sample.offsets[lost], PATCHES[_i].message);
    }
}
END_TEST

/* Reads an archive of just this entry, having written `stated_size` in its header unless 0. */
static Reading read_payload(FozTag tag, const void *payload, size_t size, uint32_t stated_size)
{
    const char *path = test_temp_path("one.foz");
    FozWriter writer = foz_writer_open(path, 6);
    uint64_t offset = foz_write_entry(&writer, tag, 1, payload, size);
    foz_writer_close(&writer);
    if (stated_size != 0)
        patch(path, offset + SIZE, stated_size);
    return read_archive(path, 0);
}

/* In these, ' stands for a double quote and | for a zero byte. */
#define MODULE(fields) FOZ_MODULE, "{'version':6,'shaderModules':{'1':{" fields "}}}"
#define VARINTS(code_size, offset, size)                                                           \
    MODULE("'codeSize':" #code_size ",'varintOffset':" #offset ",'varintSize':" #size)
#define STAGE(fields) FOZ_COMPUTE, "{'version':6,'computePipelines':{'1':{'stage':{" fields "}}}}"
#define VALUES(fields) STAGE("'module':'1','name':'m','stage':32,'specializationInfo':{" fields "}")

static const struct {
    FozTag tag;
    const char *payload;
    const char *message;
} PAYLOADS[] = {
    {MODULE("'codeSize':"), "JSON is malformed"},
    {FOZ_MODULE, "{'version':7,'shaderModules':{'1':{}}}", "unknown version 7"},
    {FOZ_MODULE, "{'version':6,'computePipelines':{'1':{}}}", "\"shaderModules\" is missing"},
    {MODULE("'codeSize':-4"), "\"codeSize\""},
    {MODULE("'codeSize':4.5"), "\"codeSize\""},
    {MODULE("'codeSize':1e99"), "\"codeSize\""},
    {MODULE("'codeSize':6"), "cannot have 6 bytes"},
    {MODULE("'codeSize':0"), "cannot have 0 bytes"},
    {MODULE("'codeSize':4"), "\"code\" is missing"},
    {MODULE("'codeSize':8,'code':'AAAAAA=='"), "not base64 for 8 bytes"},
    {MODULE("'codeSize':4,'code':'AAAAAAAA'"), "not base64 for 4 bytes"},
    {MODULE("'codeSize':4,'code':'AA-AAA=='"), "not base64"},
    {VARINTS(4, 0, 1), "outside its payload"},
    {VARINTS(4, 4294967295, 2) "|ab", "outside its payload"},
    {VARINTS(4, 0, 2) "|ab", "not 1 words"},
    {VARINTS(8, 0, 2) "|a\x80", "not 2 words"},
    {VARINTS(60000000, 0, 2) "|ab", "not 15000000 words"},
    {VARINTS(4, 0, 5) "|\xff\xff\xff\xff\x10", "not 1 words"},
    {VARINTS(4, 0, 6) "|\x80\x80\x80\x80\x80\1", "not 1 words"},
    {FOZ_COMPUTE, "{'version':6,'computePipelines':{'1':{}}}", "\"stage\" is missing"},
    {FOZ_GRAPHICS, "{'version':6,'graphicsPipelines':{'1':{'stages':3}}}", "\"stages\""},
    {FOZ_GRAPHICS, "{'version':6,'graphicsPipelines':{'1':{'stages':[[1]]}}}", "\"module\""},
    {STAGE("'module':'xyz'"), "\"module\""},
    {STAGE("'module':'10000000000000000'"), "\"module\""},
    {STAGE("'module':'1','name':5"), "\"name\""},
    {VALUES("'dataSize':4000000000,'data':'AA=='"), "not base64"},
    {VALUES("'dataSize':1,'data':'AA==','mapEntries':7"), "\"mapEntries\""},
    {VALUES("'dataSize':1,'data':'AA==','mapEntries':[{'constantID':3,'offset':4294967295,"
            "'size':2}]"),
     "constant 3 lies outside"},
};

START_TEST(a_bad_payload_is_named)
{
    char *payload = test_format("%s", PAYLOADS[_i].payload);
    size_t size = strlen(payload);
    for (size_t i = 0; i < size; i++)
        payload[i] = payload[i] == '\'' ? '"' : payload[i] == '|' ? '\0' : payload[i];
    Reading reading = read_payload(PAYLOADS[_i].tag, payload, size, 0);
    assert_problem(&reading, FOZ_DAMAGED, 16, PAYLOADS[_i].message);
}
END_TEST

static long peak_megabytes(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss / 1024;
}

START_TEST(bombs_are_refused_before_memory_is_spent)
{
    /* Zeros that are never written take no memory. */
    size_t size = (64 << 20) + 1;
    const char *zeros = test_alloc(size);
    char *values = memset(test_alloc(4 << 20), '[', 1);
    for (size_t at = 1; at + 3 < 4 << 20; at += 3)
        memcpy(values + at, "{},", 3);
    long before = peak_megabytes();

    Reading reading = read_payload(FOZ_MODULE, zeros, size, 0);
    assert_problem(&reading, FOZ_TOO_LARGE, 16, "past the module limit of 64 MiB");
    reading = read_payload(FOZ_MODULE, zeros, size, 1 << 20);
    assert_problem(&reading, FOZ_DAMAGED, 16, "more than the 1048576 bytes");
    reading = read_payload(FOZ_GRAPHICS, values, 4 << 20, 0);
    assert_problem(&reading, FOZ_TOO_LARGE, 16, "limit of 131072 values");
    const char *json = "{\"version\":6,\"shaderModules\":{\"1\":{\"codeSize\":67108868}}}";
    reading = read_payload(FOZ_MODULE, json, strlen(json), 0);
    assert_problem(&reading, FOZ_TOO_LARGE, 16, "past the module limit of 64 MiB");
    reading = read_payload(FOZ_GRAPHICS, memset(values, '[', 100000), 100000, 0);
    assert_problem(&reading, FOZ_DAMAGED, 16, "malformed");
    ck_assert_int_lt(peak_megabytes() - before, 48);
}
END_TEST

START_TEST(a_failed_read_is_not_damage)
{
    Reading reading = read_archive(test_temp_path("never opened"), 0);
    ck_assert_int_eq(reading.problem_count, 1);
    assert_problem(&reading, FOZ_SYSTEM, 16, "Bad file descriptor");
}
END_TEST

/* Without checksums or compression, the changes reach the parsers, for the sanitizers to watch. */
START_TEST(random_changes_to_one_entry_spare_the_others)
{
    static const char LIKELY[] = "0123456789\"{}[],:-=\\\x80\xff";
    Sample sample =
        write_sample((FozWriter){.version = 6, .unchecked = true, .raw = _i > 0, .base64 = _i > 1});
    TestBytes original = test_read_file(sample.path);
    char *changed = test_alloc(original.size);
    unsigned seed = _i;
    int problems = 0;
    for (int round = 0; round < 1000; round++) {
        int hit = round % SAMPLE_ENTRIES;
        /* Every third round aims at the header, and every third at the end, where stages are. */
        uint64_t size = sample.offsets[hit + 1] - sample.offsets[hit];
        uint64_t span = round % 3 == 0 ? PAYLOAD : round % 3 == 1 && size > 300 ? 300 : size;
        uint64_t start = sample.offsets[hit] + (round % 3 == 0 ? 0 : size - span);
        memcpy(changed, original.data, original.size);
        for (int left = 1 + rand_r(&seed) % 3; left > 0; left--) {
            int byte = rand_r(&seed) % 2 ? rand_r(&seed) : LIKELY[rand_r(&seed) % sizeof LIKELY];
            changed[start + rand_r(&seed) % span] = (char)byte;
        }
        test_write_file(sample.path, changed, original.size);
        Reading reading = read_archive(sample.path, 0);
        ck_assert_msg(test_contains(reading.text, sample_text_without(hit, SAMPLE_ENTRIES)) &&
                          test_contains(reading.text, sample_text_without(0, hit + 1)),
                      "round %d gave: %s", round, reading.text);
        problems += reading.problem_count > 0;
    }
    ck_assert_int_gt(problems, 500);
}
END_TEST

TCase *damage_case(void)
{
    TCase *tests = test_case("damage");
    tcase_add_test(tests, a_cut_anywhere_keeps_the_entries_before_it);
    tcase_add_loop_test(tests, entries_appended_after_a_cut_are_found, 0, 4);
    tcase_add_test(tests, a_tail_of_zeros_is_one_problem);
    tcase_add_loop_test(tests, a_damaged_field_costs_one_entry, 0, TEST_COUNT(PATCHES));
    tcase_add_loop_test(tests, a_bad_payload_is_named, 0, TEST_COUNT(PAYLOADS));
    tcase_add_test(tests, bombs_are_refused_before_memory_is_spent);
    tcase_add_test(tests, a_failed_read_is_not_damage);
    tcase_add_loop_test(tests, random_changes_to_one_entry_spare_the_others, 0, 3);
    return tests;
}
