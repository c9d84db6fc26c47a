/* The writer and the reader, in this process. */
#include "base/hash.h"
#include "tests/library/library.h"
#include "tests/support/foz_writer.h"
#include "tools/fossilize/format.h"
#include "tools/recordings/block.h"

#include <errno.h>
#include <malloc.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#define CURRENT file_of(&portal, RECORDING_CURRENT_FILE)

static RecordingStatus status_now(void)
{
    Library library = library_read();
    RecordingStatus status = library_status(library_find(&library, &portal));
    library_free(&library);
    return status;
}

static void ignore_object(void *count, ObjectId id)
{
    (void)count;
    (void)id;
}

static void count_use(void *count, const Use *use)
{
    (void)use;
    ++*(size_t *)count;
}

static size_t count_known(void)
{
    size_t count = 0;
    recording_visit_known(&portal, &(KnownVisitor){ignore_object, count_use, &count});
    return count;
}

/* A launch whose writer is killed after it has flushed each of `blocks` pipelines. */
static void launch_killed(uint32_t blocks)
{
    pid_t pid = fork();
    if (pid == 0) {
        RecordingWriter *writer = recording_writer_open(&portal, ROOMY);
        for (uint32_t i = 0; i < blocks; i++) {
            play_into(writer, (Play){i, .count = 1});
            recording_writer_flush(writer);
        }
        raise(SIGKILL);
    }
    ck_assert_int_eq(test_wait(pid), 128 + SIGKILL);
}

START_TEST(launches_add_up_and_the_earliest_comes_first)
{
    ck_assert_uint_eq(launch(&portal, ROOMY, (Play){10, .count = 10}).added, 10);
    uint64_t stamp = status_now().stamp;
    ck_assert_uint_eq(launch(&portal, ROOMY, (Play){12, .count = 3}).added, 0);
    ck_assert_uint_eq(status_now().stamp, stamp);
    ck_assert_uint_eq(launch(&portal, ROOMY, (Play){.count = 15}).added, 10);
    ck_assert_uint_ne(status_now().stamp, stamp);
    ck_assert_uint_eq(count_known(), 20);
    ck_assert_uint_eq(count_whole(&portal), 20);
    PipelineSource *source = open_game(&portal, NULL);
    for (uint32_t i = 0; i < 20; i++)
        ck_assert_uint_eq(source->use(source, i).milliseconds, i);
    source->close(source);
}
END_TEST

START_TEST(a_file_that_is_cut_anywhere_keeps_its_whole_blocks)
{
    launch_killed(2);
    TestBytes whole = test_read_file(CURRENT);
    size_t first =
        (size_t)((char *)memmem(whole.data + 1, whole.size - 1, BLOCK_TAG, 4) - whole.data);
    for (size_t size = 0; size <= whole.size; size++) {
        test_write_file(CURRENT, whole.data, size);
        ck_assert_uint_eq(count_whole(&portal), (size >= first) + (size == whole.size));
        if (size % 61 == 0) {
            RecordingOutcome outcome = launch(&portal, ROOMY, (Play){.count = 3});
            ck_assert(outcome.error == 0 && outcome.losses.damaged_bytes == 0);
            ck_assert_uint_eq(count_whole(&portal), 3);
        }
    }
}
END_TEST

/* The first block has what all need, so the damage is put in each part of the second. */
START_TEST(damage_costs_its_block_until_a_launch_records_that_again)
{
    launch_killed(4);
    TestBytes file = test_read_file(CURRENT);
    char *second = memmem(file.data + 1, file.size - 1, BLOCK_TAG, 4);
    char *third = memmem(second + 1, file.size / 2, BLOCK_TAG, 4);
    char *const places[] = {second, second + 4, second + 21, second + BLOCK_HEAD_SIZE, third - 1};
    *places[_i] ^= 0x10;
    test_write_file(CURRENT, file.data, file.size);
    ck_assert_uint_eq(count_whole(&portal), 3);
    ck_assert_uint_eq(count_known(), 3);
    ck_assert_uint_eq(launch(&portal, ROOMY, (Play){.count = 4}).added, 1);
    ck_assert_uint_eq(count_whole(&portal), 4);
    ck_assert_int_eq(
        number_in_json(shell(0, "spvcache list --recordings --json").out.data, "damaged_bytes"),
        third - second);
}
END_TEST

START_TEST(what_needs_a_lost_object_is_forgotten_with_it)
{
    launch_killed(4);
    TestBytes file = test_read_file(CURRENT);
    file.data[BLOCK_HEAD_SIZE] ^= 1;
    test_write_file(CURRENT, file.data, file.size);
    ck_assert_uint_eq(count_whole(&portal), 0);
    ck_assert_uint_eq(count_known(), 0);
    RecordingWriter *writer = recording_writer_open(&portal, ROOMY);
    Object device = made_device("game", NULL);
    Object orphan = made_compute(made_code(1, 0).id, made_layout().id);
    recording_writer_add_object(writer, &device);
    recording_writer_add_object(writer, &orphan);
    recording_writer_add_use(writer, &(Use){device.id, orphan.id, .milliseconds = 0});
    ck_assert_uint_eq(recording_writer_close(writer).losses.left_out, 1);
    ck_assert_uint_eq(count_known(), 0);
}
END_TEST

START_TEST(a_full_disk_loses_nothing_that_was_there)
{
    launch(&portal, ROOMY, (Play){.count = 5, .noise_words = 500});
    TestBytes before = test_read_file(CURRENT);
    pid_t pid = fork();
    if (pid == 0) {
        signal(SIGXFSZ, SIG_IGN);
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){before.size + 999, before.size + 999});
        RecordingOutcome outcome = launch(&portal, ROOMY, (Play){.count = 9, .noise_words = 500});
        _exit(outcome.error != 0 && outcome.added == 0 ? (int)outcome.losses.left_out : 0);
    }
    ck_assert_int_eq(test_wait(pid), 4);
    assert_holds(CURRENT, before);
    ck_assert_contains(shell(0, "spvcache list --recordings").out.data, "# 4 left out");
    launch(&portal, ROOMY, (Play){.count = 9, .noise_words = 500});
    ck_assert_uint_eq(count_whole(&portal), 9);
}
END_TEST

START_TEST(writers_and_readers_work_side_by_side)
{
    enum { WRITERS = 3, EACH = 40 };
    launch(&portal, ROOMY, (Play){1000, .count = 1});
    PipelineSource *early = open_game(&portal, NULL);
    pid_t pids[WRITERS];
    for (uint32_t i = 0; i < WRITERS; i++) {
        if ((pids[i] = fork()) != 0)
            continue;
        for (uint32_t j = 0; j < EACH; j += 2)
            launch(&portal, ROOMY, (Play){i * EACH / 2 + j, .count = 2});
        _exit(0);
    }
    for (size_t seen = 0, i = 0; i < 30; i++) {
        size_t now = count_whole(&portal);
        ck_assert_uint_ge(now, seen);
        seen = now;
    }
    for (int i = 0; i < WRITERS; i++)
        ck_assert_int_eq(test_wait(pids[i]), 0);
    ck_assert_uint_eq(count_whole(&portal), 1 + (WRITERS + 1) * EACH / 2);
    ck_assert(early->use_count == 1 &&
              early->get(early, early->use(early, 0).pipeline, &(Object){0}));
    early->close(early);
}
END_TEST

START_TEST(a_writer_builds_on_what_another_has_added)
{
    RecordingWriter *writer = recording_writer_open(&portal, ROOMY);
    launch(&portal, ROOMY, (Play){.count = 1});
    Object device = made_device("other", NULL);
    recording_writer_add_object(writer, &device);
    recording_writer_add_use(writer, &(Use){device.id,
                                            made_compute(made_code(0, 0).id, made_layout().id).id,
                                            .milliseconds = 0});
    ck_assert_uint_eq(recording_writer_close(writer).added, 1);
    ck_assert_uint_eq(count_whole(&portal), 2);
}
END_TEST

/* Each pipeline takes 10 KiB. Every version of the game shares the first five with the others. */
START_TEST(old_versions_of_a_game_make_room_for_new_ones)
{
    enum { BOUND = 1 << 20, NOISE = 2048, SHARED = 5, OWN = 25, VERSIONS = 12 };
    uint64_t dropped = 0;
    for (uint32_t version = 1; version <= VERSIONS; version++) {
        RecordingWriter *writer = recording_writer_open(&portal, BOUND);
        play_into(writer, (Play){.count = SHARED, .noise_words = NOISE});
        play_into(writer, (Play){100 * version, OWN, .noise_words = NOISE});
        RecordingOutcome outcome = recording_writer_close(writer);
        ck_assert_int_eq(outcome.error, 0);
        dropped += outcome.losses.dropped;
        ck_assert_uint_le(status_now().bytes, BOUND);
        ck_assert_uint_eq(count_whole(&portal), SHARED + version * OWN - dropped);
    }
    ck_assert_uint_gt(dropped, 0);
    PipelineSource *source = open_game(&portal, NULL);
    ck_assert_uint_eq(source->use(source, SHARED - 1).milliseconds, SHARED - 1);
    ck_assert_uint_eq(source->use(source, source->use_count - OWN).milliseconds, 100 * VERSIONS);
    source->close(source);
    ck_assert_int_eq(
        number_in_json(shell(0, "spvcache list --game 400 --json").out.data, "dropped"), dropped);
}
END_TEST

START_TEST(a_launch_beyond_the_bound_does_not_keep_the_next_one_out)
{
    enum { BOUND = 4 << 20, COUNT = 100, NOISE = 12000 };
    RecordingOutcome outcome = launch(&portal, BOUND, (Play){0, COUNT, .noise_words = NOISE});
    ck_assert_int_eq(outcome.error, EFBIG);
    ck_assert_uint_eq(outcome.added + outcome.losses.left_out, COUNT);
    ck_assert_uint_eq(count_whole(&portal), outcome.added);
    ck_assert_uint_eq(launch(&portal, BOUND, (Play){COUNT, 3, .noise_words = NOISE}).added, 3);
    ck_assert_uint_eq(count_whole(&portal), outcome.added + 3);
}
END_TEST

START_TEST(a_newer_format_is_left_alone)
{
    launch(&portal, ROOMY, (Play){.count = 1});
    TestBytes file = test_read_file(CURRENT);
    file.data[4] = BLOCK_VERSION + 1;
    memcpy(file.data + 40, &(uint64_t){hash_bytes(0, file.data, 40)}, 8);
    test_write_file(CURRENT, file.data, file.size);
    ck_assert_int_eq(launch(&portal, ROOMY, (Play){.count = 2}).error, EPROTONOSUPPORT);
    ck_assert_contains(shell(0, "spvcache list --recordings").out.data, "needs a newer spvcache");
    ck_assert_contains(shell(1, "spvcache export --recordings x").err.data, "needs a newer");
    assert_holds(CURRENT, file);
}
END_TEST

/* Users' recordings cannot be made again, so these bytes must always open. */
START_TEST(a_block_of_version_1_is_read)
{
    static const char file[] =
        "\x53\x50\x56\x52\x01\x00\x00\x00\x02\x00\x00\x00\x01\x00\x00\x00\x27\x00\x00\x00\x30\x00"
        "\x00\x00\xf3\xf1\xfd\x51\x2d\x14\x51\xf5\xef\xc9\xf5\x96\xaf\x6d\x7c\xd3\xae\xf8\x0f\xed"
        "\x3e\x1b\xa2\x67\x01\x00\x00\x00\x00\x00\x00\x00\x02\x02\x00\x00\x00\x00\x00\x00\x00\x08"
        "\x03\x00\x00\x00\x00\x00\x00\x00\x02\x00\x00\x00\x00\x00\x00\x00\xdc\x05\x00\x00\x28\xb5"
        "\x2f\xfd\x20\x27\x39\x01\x00\x1c\x00\x00\x00\x12\x00\x00\x00\x05\x00\x00\x00\x05\x00\x00"
        "\x00\x73\x74\x61\x74\x65\x00\x03\x02\x23\x07\x81\x80\x08\x0f\x03\x01\x00\x02\x00\x25\xfe"
        "\xf3\x40";
    launch(&portal, ROOMY, (Play){0});
    test_write_file(CURRENT, file, sizeof file - 1);
    PipelineSource *source = open_game(&portal, NULL);
    Use use = source->use(source, 0);
    ck_assert(source->use_count == 1 && use.device == 3 && use.milliseconds == 1500);
    Object object;
    ck_assert(source->get(source, use.pipeline, &object) && object.kind == OBJECT_PIPELINE);
    ck_assert(object.size == 5 && memcmp(object.bytes, "state", 5) == 0);
    Object code = made_code(7, 1);
    ck_assert(source->get(source, 1, &object) && object.size == code.size);
    ck_assert_mem_eq(object.bytes, code.bytes, code.size);
    source->close(source);
}
END_TEST

/* Each launch adds a few variants of one shader, flushing after each. */
START_TEST(many_small_appends_take_under_half_of_an_archive)
{
    enum { LAUNCHES = 40, EACH = 5 };
    Object device = made_device("game", NULL);
    Object layout = made_layout();
    FozWriter archive = foz_writer_open("same.foz", FOZ_NEWEST_VERSION);
    for (uint32_t number = 1; number <= LAUNCHES * EACH;) {
        RecordingWriter *writer = recording_writer_open(&portal, ROOMY);
        play_into(writer, (Play){0});
        for (int i = 0; i < EACH; i++, number++) {
            memcpy(sample.data + 8, &number, 4);
            Object code = {object_id(OBJECT_CODE, sample.data, sample.size), OBJECT_CODE,
                           (uint32_t)sample.size, sample.data};
            Object pipeline = made_compute(code.id, layout.id);
            recording_writer_add_object(writer, &code);
            recording_writer_add_object(writer, &pipeline);
            recording_writer_add_use(writer,
                                     &(Use){device.id, pipeline.id, .milliseconds = number});
            recording_writer_flush(writer);
            foz_write_module(&archive, code.id, code.bytes, code.size);
            foz_write_pipeline(&archive, FOZ_COMPUTE, pipeline.id,
                               &(FozStage){code.id, "main", 32, NULL}, 1);
        }
        recording_writer_close(writer);
    }
    foz_writer_close(&archive);
    ck_assert_uint_eq(count_whole(&portal), LAUNCHES * EACH);
    ck_assert_uint_lt(2 * status_now().bytes, test_read_file("same.foz").size);
}
END_TEST

static size_t heap_bytes(void)
{
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

/* Each pipeline has code of its own, and all of it is 5 MB. */
START_TEST(a_reader_holds_little_of_a_large_recording)
{
    enum { COUNT = 16000, CACHE_BYTES = 3 << 19, BYTES_PER_PIPELINE = 16 };
    launch(&portal, ROOMY, (Play){.count = COUNT, .noise_words = 40});
    size_t before = heap_bytes();
    PipelineSource *source = open_game(&portal, NULL);
    size_t found = 0;
    for (size_t i = 0; i < 2 * source->use_count; i++)
        found += source->get(source, source->use(source, i % COUNT).pipeline, &(Object){0});
    ck_assert_uint_eq(found, 2 * COUNT);
    ck_assert_uint_le(heap_bytes(), before + CACHE_BYTES + COUNT * BYTES_PER_PIPELINE);
    source->close(source);
}
END_TEST

START_TEST(ids_that_end_alike_are_told_apart)
{
    for (uint32_t i = 1; i <= 3; i++) {
        RecordingWriter *writer = recording_writer_open(&portal, ROOMY);
        Object code = made_code(i, i);
        code.id = (ObjectId)i << 60 | 7;
        play_into(writer, (Play){i, .count = 1});
        recording_writer_add_object(writer, &code);
        ck_assert_int_eq(recording_writer_close(writer).error, 0);
    }
    PipelineSource *source = open_game(&portal, NULL);
    Object object;
    for (ObjectId i = 1; i <= 3; i++)
        ck_assert(source->get(source, i << 60 | 7, &object) && object.size == made_code(i, i).size);
    ck_assert(!source->get(source, 7, &object));
    source->close(source);
}
END_TEST

TCase *files_case(void)
{
    TCase *tests = cli_case("files");
    tcase_add_test(tests, launches_add_up_and_the_earliest_comes_first);
    tcase_add_test(tests, a_file_that_is_cut_anywhere_keeps_its_whole_blocks);
    tcase_add_loop_test(tests, damage_costs_its_block_until_a_launch_records_that_again, 0, 5);
    tcase_add_test(tests, what_needs_a_lost_object_is_forgotten_with_it);
    tcase_add_test(tests, a_full_disk_loses_nothing_that_was_there);
    tcase_add_test(tests, writers_and_readers_work_side_by_side);
    tcase_add_test(tests, a_writer_builds_on_what_another_has_added);
    tcase_add_test(tests, old_versions_of_a_game_make_room_for_new_ones);
    tcase_add_test(tests, a_launch_beyond_the_bound_does_not_keep_the_next_one_out);
    tcase_add_test(tests, a_newer_format_is_left_alone);
    tcase_add_test(tests, many_small_appends_take_under_half_of_an_archive);
    tcase_add_test(tests, a_block_of_version_1_is_read);
    tcase_add_test(tests, a_reader_holds_little_of_a_large_recording);
    tcase_add_test(tests, ids_that_end_alike_are_told_apart);
    return tests;
}
