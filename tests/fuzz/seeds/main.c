/* Writes the fuzzers' first inputs, from our own shaders and writers, under the folder named. */
#include <stdlib.h>
#include <string.h>
#include <zstd.h>

#include "protocol/entries.h"
#include "tests/support/foz_samples.h"
#include "tests/support/made_objects.h"
#include "tests/support/objects/samples.h"
#include "tests/support/pass_case/case.h"
#include "tools/fossilize/format.h"
#include "tools/recordings/block.h"

static const char *root;
static const uint32_t small_module[] = {0x07230203, 0x10000, 0, 300, 0, 0x20011, 1};

static void save(const char *target, const void *data, size_t size)
{
    static int count; /* starts again in each test, which has its own process */
    test_write_file(test_format("%s/%s/%s-%d", root, target, tcase_name(), count++), data, size);
}

START_TEST(modules)
{
    TestPaths cases = test_find_files(CASES_FOLDER, "");
    const char *path = test_format("%s", getenv("PATH"));
    for (size_t i = 0; i < cases.count; i++) {
        setenv("PATH", path, 1);
        if (test_contains(cases.paths[i], "/features/"))
            test_use_newer_tools();
        Case test = case_read(cases.paths[i]);
        TestBytes code = case_build(&test);
        save("module", code.data, code.size);
    }
}
END_TEST

/* Debian 12's glslang crashes on many shaders with -gV. */
START_TEST(modules_with_debug_info)
{
    test_use_newer_tools();
    TestPaths cases = test_find_files(CASES_FOLDER, ".comp");
    for (size_t i = 0; i < cases.count; i += 3) {
        Case test = case_read(cases.paths[i]);
        if (case_has(&test, "glslang"))
            continue;
        TestBytes code =
            test_glslang(test.path, TEST_ARGS("-gV", "--target-env", case_environment(&test)));
        save("module", code.data, code.size);
    }
    TestPaths others = test_find_files("tests/debug_info", ".spvasm");
    for (size_t i = 0; i < others.count; i++) {
        TestBytes code = test_assemble(test_read_file(others.paths[i]).data, "vulkan1.1");
        save("module", code.data, code.size);
    }
}
END_TEST

/* The first byte of an input is the target's own. */
typedef struct Script {
    uint8_t bytes[4096];
    size_t size;
} Script;

static void add_module(Script *script)
{
    memcpy(script->bytes + script->size, small_module, sizeof small_module);
    script->size += sizeof small_module;
}

START_TEST(requests)
{
    ProtocolSpec specs[] = {{1, 4, 7}, {2, 8, 9}};
    ProtocolOptions options = {PROTOCOL_FREEZE, 32,    "main", "ccp,reduce-load-size=0.5",
                               "loop-unroll",   specs, 2};
    uint8_t encoded[256];
    protocol_encode_options(encoded, &options);
    ProtocolRequest request = {.options = {encoded, protocol_options_size(&options)},
                               .application = protocol_text("game"),
                               .warm_up = 1,
                               .priority = PROTOCOL_WARM_UP,
                               .code = {small_module, sizeof small_module}};
    Script script = {.size = 1 + protocol_request_size(&request)};
    protocol_encode_request(script.bytes + 1, 1, &request);
    add_module(&script);
    save("requests", script.bytes, script.size);

    ProtocolDenyRequest denial = {.note = protocol_text("note"), .code = request.code};
    ProtocolHeader header = {.type = PROTOCOL_DENY_ADD, .id = 2};
    script.size += protocol_encode_deny_request(script.bytes + script.size, header, &denial);
    add_module(&script);
    save("requests", script.bytes, script.size);

    ProtocolEntriesRequest entries = {{PROTOCOL_BY_APPLICATION, .application = request.application},
                                      .cursor = protocol_text("cursor")};
    header.type = PROTOCOL_ENTRIES_LIST;
    save("requests", script.bytes,
         1 + protocol_encode_entries_request(script.bytes + 1, header, &entries));
}
END_TEST

/* The body is in place already. */
static void save_reply(Script *script, ProtocolType question, ProtocolType answer, size_t size)
{
    script->bytes[0] = question;
    protocol_encode_header(script->bytes + 1, &(ProtocolHeader){answer, 0, 1, size});
    save("replies", script->bytes, 1 + PROTOCOL_HEADER_SIZE + size);
}

START_TEST(replies)
{
    ProtocolBytes text = protocol_text("text");
    ProtocolResult result = {.output_size = sizeof small_module,
                             .reason = text,
                             .code = {small_module, sizeof small_module}};
    ProtocolResult unknown = {.status = PROTOCOL_UNKNOWN_TICKET};
    Script script = {.bytes = {PROTOCOL_OPTIMIZE}, .size = 1};
    script.size += protocol_encode_result(script.bytes + script.size, 1, &result);
    add_module(&script);
    script.size += protocol_encode_result(script.bytes + script.size, 2, &unknown);
    script.size += protocol_encode_error(script.bytes + script.size, 3, PROTOCOL_FAILED, "why");
    save("replies", script.bytes, script.size);

    uint8_t *body = script.bytes + 1 + PROTOCOL_HEADER_SIZE;
    size_t size = protocol_encode_stat(body, &(ProtocolStat){.name = text, .number = 1});
    size += protocol_encode_row(body + size, "table", 0);
    size += protocol_encode_stat(body + size, &(ProtocolStat){text, true, .text = text});
    save_reply(&script, PROTOCOL_STATS, PROTOCOL_STATISTICS, size);
    ProtocolDenial denial = {.text = text, .application = text, .options = text};
    protocol_encode_denial(body, &denial);
    save_reply(&script, PROTOCOL_DENY_LIST, PROTOCOL_DENIALS, protocol_denial_size(&denial));
    save_reply(&script, PROTOCOL_CLEAR, PROTOCOL_DONE, 0);

    ProtocolEntry entry = {.reason = text, .application = text, .options = text};
    ProtocolPage page = {1, .cursor = text, .entries.size = protocol_entry_size(&entry)};
    size = protocol_encode_page(script.bytes + 1, 1, &page) - PROTOCOL_HEADER_SIZE;
    protocol_encode_entry(body + size, &entry);
    save_reply(&script, PROTOCOL_ENTRIES_LIST, PROTOCOL_ENTRIES, size + page.entries.size);
}
END_TEST

/* An archive of one entry, and then its tag and payload alone if those are readable. */
static void save_archive(FozTag tag, bool raw, bool base64)
{
    SpvcacheMapEntry entries[] = {{0, 0, 4}, {1, 4, 8}};
    SpvcacheSpecialization values = {2, entries, 12, small_module};
    FozStage stages[] = {{1, "main", 1, &values}, {1, "main", 16, NULL}};
    const char *path = test_temp_path("seed.foz");
    FozWriter writer = foz_writer_open(path, FOZ_NEWEST_VERSION);
    writer.raw = writer.unchecked = raw;
    writer.base64 = base64;
    uint64_t offset = tag == FOZ_MODULE
                          ? foz_write_module(&writer, 1, small_module, sizeof small_module)
                          : foz_write_pipeline(&writer, tag, 1, stages, tag == FOZ_COMPUTE ? 1 : 2);
    foz_writer_close(&writer);
    TestBytes archive = test_read_file(path);
    save("foz", archive.data, archive.size);
    offset += FOZ_ENTRY_HEADER_SIZE - 1;
    archive.data[offset] = (char)tag;
    if (raw)
        save("foz", archive.data + offset, archive.size - offset);
}

/* Each sample as a tag and a payload. */
static void save_samples(void)
{
    for (const FozSample *sample = foz_samples; sample->members; sample++) {
        const char *path = test_temp_path("seed.foz");
        FozWriter writer = foz_writer_open(path, FOZ_NEWEST_VERSION);
        writer.raw = true;
        uint64_t tag_offset = foz_write_sample(&writer, sample) + FOZ_ENTRY_HEADER_SIZE - 1;
        foz_writer_close(&writer);
        TestBytes archive = test_read_file(path);
        archive.data[tag_offset] = (char)sample->tag;
        save("foz", archive.data + tag_offset, archive.size - tag_offset);
    }
}

START_TEST(archives)
{
    save_samples();
    static const FozTag tags[] = {FOZ_MODULE, FOZ_GRAPHICS, FOZ_COMPUTE, FOZ_RAY_TRACING};
    for (int i = 0; i < 2 * TEST_COUNT(tags); i++)
        save_archive(tags[i / 2], i % 2, false);
    save_archive(FOZ_MODULE, true, true);
}
END_TEST

/* As it is, and then as its kinds and its content. */
static void save_block(void *context, const Block *block)
{
    (void)context;
    save("recording", block->bytes, block_size(block));
    size_t start = 1 + block->object_count;
    uint8_t *input = test_alloc(start + block->content_size);
    input[0] = (uint8_t)block->object_count;
    for (size_t i = 0; i < block->object_count; i++)
        input[1 + i] = (uint8_t)block_object(block, i).kind;
    ZSTD_decompress(input + start, block->content_size, block->bytes + block_index_size(block),
                    block->packed_size);
    save("recording", input, start + block->content_size);
}

START_TEST(recordings)
{
    Object code = made_code(1, 3);
    Object layout = made_layout();
    Object library = made_library(0);
    const Object objects[] = {made_device("game", "VK_KHR_pipeline_library"),
                              code,
                              layout,
                              made_compute(code.id, layout.id),
                              library,
                              made_library(library.id)};
    BlockBuilder builder = {.emit = save_block};
    for (int i = 0; i < TEST_COUNT(objects); i++)
        builder_add_object(&builder, &objects[i]);
    builder_flush(&builder);
}
END_TEST

START_TEST(objects)
{
    for (unsigned seed = 0; seed < 200; seed++) {
        Decoded sample = sample_make(seed, 0);
        Encoded encoded;
        ck_assert_int_eq(sample_encode(&encoded, &sample), ENCODE_OK);
        uint8_t *input = test_alloc(1 + encoded.object.size);
        input[0] = (uint8_t)encoded.object.kind;
        memcpy(input + 1, encoded.object.bytes, encoded.object.size);
        save("object", input, 1 + encoded.object.size);
        encoded_free(&encoded);
    }
}
END_TEST

int main(int argc, char **argv)
{
    if (argc != 2)
        return EXIT_FAILURE;
    root = argv[1];
    TCase *shaders = test_case("shaders");
    tcase_set_timeout(shaders, 0);
    tcase_add_test(shaders, modules);
    tcase_add_test(shaders, modules_with_debug_info);
    TCase *others = test_case("others");
    tcase_add_test(others, requests);
    tcase_add_test(others, replies);
    tcase_add_test(others, archives);
    tcase_add_test(others, recordings);
    tcase_add_test(others, objects);
    return test_main("fuzz seeds", TEST_CASES(shaders, others));
}
