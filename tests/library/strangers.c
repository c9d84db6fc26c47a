/* Exports whose checksums are right, and whose recordings are not what `export` would write. */
#include "base/file.h"
#include "tests/library/library.h"
#include "tools/transfer/writer.h"

#include <string.h>
#include <unistd.h>

/* The file "made", which starts with a device and a layout. */
typedef struct Draft {
    int fd;
    const char *game;
    TransferWriter writer;
    BlockBuilder builder;
    Object device;
    Object layout;
} Draft;

static int write_bytes(void *context, const void *bytes, size_t size)
{
    return file_write(((Draft *)context)->fd, bytes, size);
}

static void write_block(void *context, const Block *block)
{
    Draft *draft = context;
    writer_add_pipelines(&draft->writer, 0, protocol_text(draft->game),
                         (ProtocolBytes){block->bytes, block_size(block)});
}

static ObjectId add(Draft *draft, Object object)
{
    builder_add_object(&draft->builder, &object);
    return object.id;
}

static void add_use(Draft *draft, ObjectId pipeline)
{
    builder_add_use(&draft->builder, &(Use){draft->device.id, pipeline, .milliseconds = 0});
}

static void add_pipeline(Draft *draft, Object code)
{
    add_use(draft, add(draft, made_compute(add(draft, code), draft->layout.id)));
}

static Draft *begin(const char *game)
{
    Draft *draft = test_alloc(sizeof *draft);
    *draft = (Draft){creat("made", 0600), game, .builder = {.emit = write_block, .context = draft}};
    draft->device = made_device("game", NULL);
    draft->layout = made_layout();
    draft->writer = writer_begin(write_bytes, draft);
    add(draft, draft->device);
    add(draft, draft->layout);
    return draft;
}

static TestRun import(Draft *draft, int status)
{
    builder_flush(&draft->builder);
    writer_end(&draft->writer, true);
    close(draft->fd);
    return shell(status, "spvcache import --json made");
}

static Object with_own_id(Object object)
{
    object.id = object_id(object.kind, object.bytes, object.size);
    return object;
}

START_TEST(what_is_not_as_it_claims_is_left_out)
{
    Draft *draft = begin("game");
    Object code = made_code(1, 4);
    add_pipeline(draft, (Object){made_code(2, 4).id, OBJECT_CODE, code.size, code.bytes});
    add_pipeline(draft, with_own_id((Object){0, OBJECT_CODE, code.size - 4, code.bytes}));
    add_pipeline(draft, with_own_id((Object){0, OBJECT_CODE, 0, ""}));
    add_pipeline(draft, with_own_id((Object){0, 77, code.size, code.bytes}));
    add_pipeline(draft, draft->layout);
    Object pipeline = made_compute(code.id, draft->layout.id);
    add_use(draft, add(draft, pipeline)); /* before its code */
    add(draft, code);
    pipeline.size--;
    add_use(draft, add(draft, with_own_id(pipeline)));
    add_use(draft, draft->layout.id);
    add_pipeline(draft, made_code(3, 4));
    TestRun run = import(draft, 1);
    ck_assert_contains(run.out.data, "\"partial\"");
    ck_assert_int_eq(number_in_json(run.out.data, "pipelines_invalid"), 8);
    ck_assert_int_eq(number_in_json(run.out.data, "pipelines_imported"), 1);
    ck_assert_uint_eq(count_whole(&(Game){.name = "game"}), 1);
}
END_TEST

START_TEST(libraries_nest_only_so_deep)
{
    Draft *draft = begin("game");
    ObjectId latest = 0;
    for (int i = 0; i < 100; i++)
        add_use(draft, latest = add(draft, made_library(latest)));
    ck_assert_int_eq(number_in_json(import(draft, 1).out.data, "pipelines_imported"), 17);
}
END_TEST

START_TEST(a_name_stays_text)
{
    const char *name = "a/../../b\033[2J\n\"$(c)\xff";
    Draft *draft = begin(name);
    add_pipeline(draft, made_code(1, 0));
    import(draft, 0);
    ck_assert_contains(shell(0, "spvcache list --recordings").out.data,
                       "a/../../b\\x1b[2J\\x0a\"$(c)\\xff\n");
    shell(0, "test $(find \"$XDG_STATE_HOME\" -type f | grep -cE '/imported-[0-9a-f]{16}/') = 2;"
             "test $(find \"$XDG_STATE_HOME\" -type f | wc -l) = 2");
}
END_TEST

START_TEST(two_games_cannot_take_turns_for_ever)
{
    Draft *draft = begin("even");
    for (int i = 0; i < 100; i++) {
        builder_flush(&draft->builder);
        draft->game = i % 2 ? "even" : "odd";
        add_use(draft, 1);
    }
    TestRun run = import(draft, 1);
    ck_assert_contains(run.err.data, "one game too often");
    ck_assert_int_eq(count_matches(run.out.data, "\"recording\""), 32);
}
END_TEST

START_TEST(a_small_file_cannot_unpack_without_end)
{
    Draft *draft = begin("game");
    Object zeros = {1, OBJECT_SAMPLER, 4 << 20, test_alloc(4 << 20)};
    BlockBuilder *builder = &draft->builder;
    builder_flush(builder);
    size_t start = draft->writer.unsent.size;
    add(draft, zeros);
    builder_flush(builder);
    ByteList *unsent = &draft->writer.unsent;
    size_t size = unsent->size - start;
    const void *frame = memcpy(test_alloc(size), unsent->data + start, size);
    for (int i = 0; i < 1000; i++)
        byte_list_append(unsent, frame, size);
    ck_assert_contains(import(draft, 1).err.data, "unpack to far more");
}
END_TEST

TCase *strangers_case(void)
{
    TCase *tests = cli_case("strangers");
    tcase_add_test(tests, what_is_not_as_it_claims_is_left_out);
    tcase_add_test(tests, libraries_nest_only_so_deep);
    tcase_add_test(tests, a_name_stays_text);
    tcase_add_test(tests, two_games_cannot_take_turns_for_ever);
    tcase_add_test(tests, a_small_file_cannot_unpack_without_end);
    return tests;
}
