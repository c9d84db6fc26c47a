/* Damage must cost the records that it touches and no other, and must be told. */
#include "protocol/wire.h"
#include "tests/transfer/transfer.h"
#include "tools/transfer/reader.h"

#include <libdeflate.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MODULES = 6, RECORDS = MODULES + 2, DELIMITER = 0xc0 };

/* A start, modules that have 1, 2, 3... entries, and an end. */
static TestBytes file;
static TestBytes modules[MODULES];
static size_t starts[RECORDS + 1];

typedef struct Reading {
    unsigned found; /* a bit for each of `modules` */
    size_t strangers;
    uint64_t entries;
    size_t losses;
    Loss lost; /* their sum, at the last one's offset */
    const char *failure;
} Reading;

static void note_loss(void *context, const Loss *loss)
{
    Reading *reading = context;
    reading->losses++;
    reading->lost.offset = loss->offset;
    reading->lost.bytes += loss->bytes;
    reading->lost.count.entries += loss->count.entries;
    reading->lost.count.denials += loss->count.denials;
    reading->lost.cut |= loss->cut;
}

static Reading read_bytes(TestBytes bytes)
{
    int fd = memfd_create("export", 0);
    if (pwrite(fd, bytes.data, bytes.size, 0) != (ssize_t)bytes.size)
        ck_abort_msg("cannot write the file");
    Reading reading = {0};
    TransferReader reader = {note_loss, &reading, .scan.fd = fd};
    for (Record record; reader_next(&reader, &record); free(record.content)) {
        TestBytes module = {(char *)record.module.data, record.module.size};
        int i = 0;
        while (i < MODULES && !(module.data && test_bytes_equal(module, modules[i])))
            i++;
        reading.found |= i < MODULES ? 1U << i : 0;
        reading.strangers += i == MODULES;
        reading.entries += record.entry_count;
    }
    if (reader.failure)
        reading.failure = test_format("%s", reader.failure);
    reader_release(&reader);
    close(fd);
    return reading;
}

/* Compression leaves it as it is. */
static TestBytes noise(size_t size, unsigned *seed)
{
    TestBytes bytes = {test_alloc(size + 1), size};
    for (size_t i = 0; i < size; i++)
        bytes.data[i] = (char)(rand_r(seed) >> 8);
    return bytes;
}

static TestBytes part(size_t from, size_t to)
{
    return (TestBytes){file.data + from, to - from};
}

static void write_file(void)
{
    TransferWriter writer = draft_begin();
    for (unsigned i = 0, seed = 1; i < MODULES; i++) {
        modules[i] = noise(40, &seed);
        modules[i].data[i] = (char)(DELIMITER + 27 * (i % 2)); /* or the escape */
        draft_add(&writer, modules[i], "game");
        for (unsigned more = 0; more < i; more++)
            writer_add_entry(&writer, &(RecordEntry){.options = {&more, sizeof more}});
    }
    file = draft_end(&writer);
    size_t delimiters = 0;
    for (size_t i = 0; i < file.size; i++)
        if ((uint8_t)file.data[i] == DELIMITER && delimiters++ % 2 == 0)
            starts[delimiters / 2] = i;
    ck_assert_uint_eq(delimiters, 2 * RECORDS);
    starts[RECORDS] = file.size;
}

/*
 * Bytes `from` to `to` have been replaced. A record whose outermost byte alone went may survive by
 * a neighbour's delimiter, and then perhaps nothing is amiss.
 */
static void assert_only_touched_are_lost(TestBytes damaged, size_t from, size_t to)
{
    unsigned spared = 0;
    unsigned doomed = 0;
    uint64_t missing = 0;
    Reading reading = read_bytes(damaged);
    for (int i = 0; i < MODULES; i++) {
        spared |= (unsigned)(to <= starts[i + 1] || from >= starts[i + 2]) << i;
        doomed |= (unsigned)(to > starts[i + 1] + 1 && from < starts[i + 2] - 1) << i;
        missing += reading.found >> i & 1 ? 0 : i + 1;
    }
    bool is_told = reading.failure ? !spared
                   : reading.lost.cut
                       ? to > starts[RECORDS - 1] && reading.lost.count.entries <= missing
                       : reading.lost.count.entries == missing;
    bool is_noticed = reading.losses > 0 || reading.failure || damaged.size < file.size;
    if ((reading.found & spared) != spared || reading.strangers > 0 || !is_told || !is_noticed ||
        (damaged.size == file.size && (reading.found & doomed)))
        ck_abort_msg("bytes %zu to %zu: found %#x, spared %#x", from, to, reading.found, spared);
}

START_TEST(a_whole_file_gives_all_back)
{
    Reading reading = read_bytes(file);
    ck_assert_uint_eq(reading.found, (1 << MODULES) - 1);
    ck_assert_uint_eq(reading.entries, 21);
    ck_assert(reading.losses == 0 && reading.strangers == 0 && !reading.failure);
}

START_TEST(each_flipped_bit_costs_its_own_record)
{
    for (size_t bit = 0; bit < 8 * file.size; bit++) {
        file.data[bit / 8] ^= (char)(1 << bit % 8);
        assert_only_touched_are_lost(file, bit / 8, bit / 8 + 1);
        file.data[bit / 8] ^= (char)(1 << bit % 8);
    }
}

START_TEST(each_cut_keeps_what_came_before)
{
    for (size_t size = 0, whole = 0; size < file.size; size++) {
        whole += size == starts[whole + 1];
        Reading reading = read_bytes(part(0, size));
        ck_assert_uint_eq(reading.found, whole ? (1U << (whole - 1)) - 1 : 0);
        ck_assert(whole ? reading.lost.cut && reading.lost.offset == starts[whole]
                        : reading.failure != NULL);
    }
}

START_TEST(seeded_overwrites_insertions_and_deletions_cost_what_they_touch)
{
    unsigned seed = test_seed(1);
    for (int round = 0; round < (test_is_torture() ? 200000 : 2000); round++) {
        size_t from = (size_t)rand_r(&seed) % file.size;
        size_t size = 2 + (size_t)rand_r(&seed) % 200;
        size_t to = round % 3 == 0 ? from : from + size < file.size ? from + size : file.size;
        TestBytes filler = noise(round % 3 == 0 ? size : round % 3 == 1 ? 0 : to - from, &seed);
        for (size_t i = 0; i < to - from && i < filler.size; i++)
            filler.data[i] = (char)(file.data[from + i] ^ (filler.data[i] | 1));
        assert_only_touched_are_lost(joined(joined(part(0, from), filler), part(to, file.size)),
                                     from, to);
    }
}

START_TEST(a_module_that_holds_an_export_file_confuses_nothing)
{
    unsigned seed = 2;
    TestBytes host = joined(joined(noise(30000, &seed), file), noise(30000, &seed));
    uint8_t body[RECORD_HEAD_SIZE + 5 + 4] = {RECORD_MODULE};
    uint8_t *at = body + RECORD_HEAD_SIZE - 4;
    size_t size = 4 + host.size + 5;
    wire_put(&at, size, 4);
    wire_put(&at, 1, 1); /* one stored block, so that the inner file's bytes stay as they are */
    wire_put(&at, size, 2);
    wire_put(&at, ~size, 2);
    wire_put(&at, host.size, 4);
    TestBytes whole =
        joined(joined((TestBytes){(char *)body, sizeof body}, host), (TestBytes){(char[5]){0}, 5});
    TestBytes outer = joined(part(0, starts[1]), draft_frame(1, whole.data, whole.size));
    ck_assert_uint_eq(read_bytes(outer).strangers, 1);
    for (size_t i = 30000; i < 32000; i += 7) {
        char sound = outer.data[i];
        outer.data[i] = (char)DELIMITER;
        Reading reading = read_bytes(outer);
        ck_assert(reading.entries == 0 && reading.found == 0);
        outer.data[i] = sound;
    }
}

START_TEST(a_newer_version_is_refused_by_name_even_without_its_start)
{
    TestBytes newer = draft_frame(7, "anything", 8);
    ck_assert_contains(read_bytes(newer).failure, "format version 7");
    Reading reading = read_bytes(joined(joined((TestBytes){"junk", 4}, newer), file));
    ck_assert_contains(reading.failure, "format version 7");
    ck_assert_uint_eq(reading.entries, 0);
}

/* The frame takes the place of the file's start. */
static void assert_is_read(TestBytes frame, bool is_sound)
{
    Reading reading = read_bytes(joined(frame, part(starts[1], file.size)));
    ck_assert_uint_eq(reading.strangers, is_sound);
    ck_assert_uint_eq(reading.lost.bytes, is_sound ? 0 : frame.size);
    ck_assert_uint_eq(reading.found, (1 << MODULES) - 1);
}

#define CONTENT(text) text, sizeof text - 1

/* Each has a right checksum. Only the first is sound. */
static const struct {
    uint8_t kind;
    const char *content;
    size_t size;
    uint32_t claimed;
} crafted[] = {
    {RECORD_MODULE, CONTENT("\1\0\0\0m\1a\0\0\0\0"), 11},
    {RECORD_MODULE, CONTENT("\1\0\0\0m\1a\0\0\0\0"), 10},
    {RECORD_MODULE, CONTENT("\1\0\0\0m\1a\0\0\0\0"), 12},
    {RECORD_MODULE, CONTENT("\1\0\0\0m\1a\0\0\0\0"), UINT32_MAX},
    {RECORD_MODULE, CONTENT("\377\377\377\377m\1a\0\0\0\0"), 11},
    {RECORD_MODULE, CONTENT("\1\0\0\0m\7a\0\0\0\0"), 11},
    {RECORD_MODULE, CONTENT("\1\0\0\0m\1a\377\377\377\377"), 11},
    {RECORD_MODULE, CONTENT("\1\0\0\0m"), 5},
    {RECORD_DENIAL, CONTENT("short"), 5},
    {RECORD_END, CONTENT("x"), 1},
    {9, CONTENT("x"), 1},
};

START_TEST(no_size_of_format_1_is_believed)
{
    uint8_t body[128] = {crafted[_i].kind};
    uint8_t *at = body + RECORD_HEAD_SIZE - 4;
    wire_put(&at, crafted[_i].claimed, 4);
    struct libdeflate_compressor *deflater = libdeflate_alloc_compressor(1);
    at += libdeflate_deflate_compress(deflater, crafted[_i].content, crafted[_i].size, at, 100);
    libdeflate_free_compressor(deflater);
    assert_is_read(draft_frame(1, body, (size_t)(at - body)), _i == 0);
}

/* What is added to the true sizes of a module and of its packed form. Only the first is sound. */
static const struct {
    uint8_t kind;
    int module;
    int packed;
} misstated[] = {
    {RECORD_MODULE, 0, 0},       {RECORD_MODULE, 4, 0}, {RECORD_MODULE, -4, 0},
    {RECORD_MODULE, -41, 0},     {RECORD_MODULE, 0, 1}, {RECORD_MODULE, 0, -1},
    {RECORD_MODULE, 0, 1 << 30}, {RECORD_DENIAL, 0, 0},
};

START_TEST(no_size_of_format_2_is_believed)
{
    unsigned seed = 99;
    TestBytes packed = draft_pack(noise(40, &seed));
    uint8_t body[256] = {misstated[_i].kind};
    uint8_t *at = body + RECORD_HEAD_SIZE - 4;
    wire_put(&at, (uint32_t)(40 + misstated[_i].module), 4);
    wire_put(&at, packed.size + (size_t)misstated[_i].packed, 4);
    wire_put_bytes(&at, (ProtocolBytes){packed.data, packed.size});
    wire_put_bytes(&at, (ProtocolBytes){CONTENT("\1a\0\0\0\0")});
    assert_is_read(draft_frame(2, body, (size_t)(at - body)), _i == 0);
}

START_TEST(entries_beyond_one_record_go_into_more)
{
    ProtocolBytes largest = {test_alloc(PROTOCOL_MAX_OPTIONS), PROTOCOL_MAX_OPTIONS};
    TransferWriter writer = draft_begin();
    draft_add(&writer, modules[0], "");
    for (int i = 0; i < 2 * RECORD_MAX_ENTRIES; i++)
        writer_add_entry(&writer, &(RecordEntry){.options = i < 5 ? largest : (ProtocolBytes){0}});
    Reading reading = read_bytes(draft_end(&writer));
    ck_assert_uint_eq(reading.entries, 2 * RECORD_MAX_ENTRIES + 1);
    ck_assert(reading.found == 1 && reading.strangers == 0 && reading.losses == 0);
}

START_TEST(files_may_follow_each_other)
{
    Reading reading = read_bytes(joined(file, file));
    ck_assert(reading.entries == 42 && reading.losses == 0);
    reading = read_bytes(joined(part(0, starts[3]), file));
    ck_assert(reading.entries == 24 && reading.losses == 1 && reading.lost.cut);
}

START_TEST(a_lost_denial_is_counted)
{
    TransferWriter writer = draft_begin();
    writer_add_denial(&writer, &(ProtocolHash){{1}}, protocol_text("note"));
    TestBytes bytes = draft_end(&writer);
    bytes.data[starts[1] + 20]++;
    Reading reading = read_bytes(bytes);
    ck_assert(reading.lost.count.denials == 1 && reading.lost.count.entries == 0);
}

TCase *format_case(void)
{
    TCase *tests = test_case("format");
    tcase_add_checked_fixture(tests, write_file, NULL);
    tcase_add_test(tests, a_whole_file_gives_all_back);
    tcase_add_test(tests, each_flipped_bit_costs_its_own_record);
    tcase_add_test(tests, each_cut_keeps_what_came_before);
    tcase_add_test(tests, seeded_overwrites_insertions_and_deletions_cost_what_they_touch);
    tcase_add_test(tests, a_module_that_holds_an_export_file_confuses_nothing);
    tcase_add_test(tests, a_newer_version_is_refused_by_name_even_without_its_start);
    tcase_add_loop_test(tests, no_size_of_format_1_is_believed, 0, TEST_COUNT(crafted));
    tcase_add_loop_test(tests, no_size_of_format_2_is_believed, 0, TEST_COUNT(misstated));
    tcase_add_test(tests, entries_beyond_one_record_go_into_more);
    tcase_add_test(tests, files_may_follow_each_other);
    tcase_add_test(tests, a_lost_denial_is_counted);
    return tests;
}
