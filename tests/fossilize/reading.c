/* Sound archives in each of their forms, and files that only look like archives. */
#include "tests/fossilize/fixture.h"
#include "tools/common/index.h"

#include <fcntl.h>
#include <pthread.h>

#define HEADER "\201FOSSILIZEDB\0\0\0\6"
#define BYTES(text) text, sizeof(text) - 1

static void assert_reads(const char *path, uint64_t offset, const char *text)
{
    Reading reading = read_archive(path, offset);
    ck_assert_msg(reading.problem_count == 0, "%s", reading.problem.message);
    ck_assert_str_eq(reading.text, text);
}

START_TEST(every_form_reads_the_same)
{
    FozWriter style = {.version = 5 + _i % 2, .raw = _i & 2, .unchecked = _i & 4, .base64 = _i & 8};
    assert_reads(write_sample(style).path, 0, sample_text());
}
END_TEST

/* Made with Python's zlib and base64 modules, so that the writer's mistakes cannot hide. */
START_TEST(an_archive_from_another_writer_is_read)
{
    static const char ARCHIVE[] =
        HEADER "00000000000000000000000400000000000000ab"
               "T\000\000\000\002\000\000\000\250;\231\210[\000\000\000"
               "x\234\253V*K-*\316\314\317S\2622\323Q*\316HLI-"
               "\362\315O)\315I-V\262\252VJL\002\221e\211E\231y%\376"
               "ii\305\251%JV\206:P\201\340\314\252T\260\266\344\374\224T\010"
               "\307\242\266\266\226\341\177sK\217\345\032&\000\260S ("
               "00000000000000000000000700000000000000cd"
               "\322\000\000\000\001\000\000\000\034y_\010\322\000\000\000"
               "{\"version\":5,\"computePipelines\":{\"cd\":{\"stage\":{\"stage\":32,\""
               "module\":\"00000000000000ab\",\"name\":\"main\",\"specializationInfo"
               "\":{\"dataSize\":4,\"data\":\"++//AQ==\",\"mapEntries\":[{\"offset\":0,"
               "\"size\":3,\"constantID\":3}]}}}}}";
    const char *path = test_temp_path("other.foz");
    test_write_file(path, BYTES(ARCHIVE));
    assert_reads(path, 0, "4 ab: 7230203 12c\n7 cd: [ab main 32 3=fbefff]\n");
}
END_TEST

START_TEST(a_scan_resumes_at_any_entry)
{
    Sample sample = write_sample((FozWriter){.version = 6});
    for (int i = 0; i <= SAMPLE_ENTRIES; i++)
        assert_reads(sample.path, sample.offsets[i], sample_text_without(0, i));
}
END_TEST

START_TEST(entries_without_shaders_are_passed_over)
{
    static const char JUNK[100] = "not JSON";
    Sample sample = write_sample((FozWriter){.version = 6});
    FozWriter writer = foz_writer_append(sample.path);
    writer.raw = _i;
    for (uint32_t tag = 0; tag < 300; tag++) {
        bool shaders = tag == 4 || tag == 6 || tag == 7 || tag == 9;
        foz_write_entry(&writer, tag, 1, JUNK, 0);
        foz_write_entry(&writer, tag, 2, JUNK, 8);
        foz_write_entry(&writer, tag, 3, JUNK, shaders ? 32 : sizeof JUNK);
    }
    foz_write_entry(&writer, FOZ_GRAPHICS, 5,
                    BYTES("{\"version\":6,\"graphicsPipelines\":{\"5\":{\"flags\":2048}}}"));
    foz_write_pipeline(&writer, FOZ_RAY_TRACING, 6, NULL, 0);
    foz_writer_close(&writer);
    assert_reads(sample.path, 0, test_format("%s6 5:\n9 6:\n", sample_text()));
}
END_TEST

START_TEST(entries_lie_beyond_four_gigabytes)
{
    Sample sample = write_sample((FozWriter){.version = 6});
    FozWriter writer = foz_writer_append(sample.path);
    /* An entry of an unknown tag, whose payload is a hole. */
    fprintf(writer.file, "%024x%016x\xff\xff\xff\xff", 99, 1);
    ck_assert_int_eq(fseeko(writer.file, 12 + (off_t)UINT32_MAX, SEEK_CUR), 0);
    ck_assert_uint_gt(foz_write_module(&writer, 0xe5, &(uint32_t){42}, 4), UINT32_MAX);
    foz_writer_close(&writer);
    assert_reads(sample.path, 0, test_format("%s4 e5: 2a\n", sample_text()));
}
END_TEST

enum { SHARED_MODULES = 200 };

typedef struct Shared {
    int fd;
    uint64_t offsets[SHARED_MODULES];
} Shared;

/* Returns `context` if each module held its own number. */
static void *decode_all(void *context)
{
    const Shared *shared = context;
    FozDecoder *decoder = foz_decoder_create();
    FozModule module;
    FozProblem problem;
    uint32_t done = 0;
    while (done < SHARED_MODULES &&
           foz_decode_module(decoder, shared->fd, shared->offsets[done], &module, &problem) &&
           module.code[0] == done)
        done++;
    foz_decoder_destroy(decoder);
    return done == SHARED_MODULES ? context : NULL;
}

START_TEST(threads_share_a_descriptor)
{
    const char *path = test_temp_path("shared.foz");
    Shared shared;
    FozWriter writer = foz_writer_open(path, 6);
    for (uint32_t i = 0; i < SHARED_MODULES; i++)
        shared.offsets[i] = foz_write_module(&writer, i + 1, &i, sizeof i);
    foz_writer_close(&writer);
    shared.fd = open(path, O_RDONLY | O_CLOEXEC);
    pthread_t threads[4];
    for (int i = 0; i < TEST_COUNT(threads); i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, decode_all, &shared), 0);
    for (int i = 0; i < TEST_COUNT(threads); i++) {
        void *result = NULL;
        pthread_join(threads[i], &result);
        ck_assert_ptr_nonnull(result);
    }
}
END_TEST

START_TEST(the_index_keeps_the_first_of_duplicates)
{
    enum { COUNT = 5000 };
    Index index = {0};
    uint64_t place = 0;
    ck_assert(!index_find(&index, 0, &place));
    int right = 0;
    for (uint64_t i = 0; i < COUNT; i++)
        right += index_add(&index, i << 40, i);
    for (uint64_t i = 0; i < COUNT; i++)
        right += !index_add(&index, i << 40, 7) && index_find(&index, i << 40, &place) &&
                 place == i && !index_find(&index, i << 40 | 1, &place);
    ck_assert_int_eq(right, 2 * COUNT);
    index_free(&index);
}
END_TEST

#define SHA1 "0a4d55a8d778e5022fab701977c5d840bbc486d0"

static const struct {
    const char *name;
    const char *sibling;
    const char *bytes;
    size_t size;
    FozKind kind;
    const char *message;
} FILES[] = {
    {"a.foz", NULL, BYTES(""), FOZ_EMPTY_FILE, ""},
    {"a", NULL, BYTES(HEADER), FOZ_ARCHIVE, ""},
    {"a_idx.foz", NULL, BYTES(HEADER), FOZ_ARCHIVE, ""},
    {"a.foz", NULL, BYTES("\201FOSSILIZEDB\0\0\0\5"), FOZ_ARCHIVE, ""},
    {"a.foz", NULL, BYTES(HEADER "00100000000a0000000000040123456789abcdef"), FOZ_ARCHIVE, ""},
    {"a.foz", "a_idx.foz", BYTES(HEADER "0000000000000000000000040123456789abcdef"), FOZ_ARCHIVE,
     ""},
    {"a.foz", NULL, BYTES(HEADER SHA1), FOZ_MESA_CACHE, "Mesa's own shader cache"},
    {"a_idx.foz", NULL, BYTES(HEADER SHA1), FOZ_MESA_CACHE, "the index of Mesa's"},
    {"a.foz", "a_idx.foz", BYTES(HEADER), FOZ_MESA_CACHE, "Mesa's own shader cache"},
    {"a_idx.foz", "a.foz", BYTES(HEADER), FOZ_MESA_CACHE, "the index of Mesa's"},
    {"a.foz", NULL, BYTES("\201FOSSILIZEDB\0\0\0\4"), FOZ_UNREADABLE, "version 4"},
    {"a.foz", NULL, BYTES("\201FOSSILIZEDB\0\0\0\7"), FOZ_UNREADABLE, "version 7"},
    {"a.foz", NULL, BYTES("\201FOSSILIZEDB"), FOZ_UNREADABLE, "cut off"},
    {"a.foz", NULL, BYTES("\3\2\43\7"), FOZ_OTHER_FILE, "not a Fossilize archive"},
};

START_TEST(files_are_identified)
{
    const char *folder = test_temp_dir();
    const char *path = test_format("%s/%s", folder, FILES[_i].name);
    test_write_file(path, FILES[_i].bytes, FILES[_i].size);
    if (FILES[_i].sibling)
        test_write_text(test_format("%s/%s", folder, FILES[_i].sibling), "");
    FozProblem problem;
    ck_assert_int_eq(foz_identify(open(path, O_RDONLY | O_CLOEXEC), path, &problem),
                     FILES[_i].kind);
    ck_assert_contains(problem.message, FILES[_i].message);
}
END_TEST

TCase *reading_case(void)
{
    TCase *tests = test_case("reading");
    tcase_add_loop_test(tests, every_form_reads_the_same, 0, 16);
    tcase_add_test(tests, an_archive_from_another_writer_is_read);
    tcase_add_test(tests, a_scan_resumes_at_any_entry);
    tcase_add_loop_test(tests, entries_without_shaders_are_passed_over, 0, 2);
    tcase_add_test(tests, entries_lie_beyond_four_gigabytes);
    tcase_add_test(tests, threads_share_a_descriptor);
    tcase_add_test(tests, the_index_keeps_the_first_of_duplicates);
    tcase_add_loop_test(tests, files_are_identified, 0, TEST_COUNT(FILES));
    return tests;
}
