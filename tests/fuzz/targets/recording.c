/*
 * Any bytes as a recording's file, and as a block's content with checksums and ids made right, so
 * that changes reach the decoder. That input is a count, as many kinds, and the content.
 */
#include <sys/mman.h>
#include <unistd.h>
#include <zstd.h>

#include "base/file.h"
#include "recording/decode.h"
#include "tests/fuzz/targets/fuzz.h"
#include "tools/recordings/check.h"
#include "tools/recordings/scan.h"

enum { OBJECT_ENTRY_SIZE = 9 };

static bool has_passed(void *passed, ObjectKind kind, ObjectId id)
{
    uint64_t found = 0;
    return index_find(passed, id, &found) && found == kind;
}

static void check_object(void *passed, const Object *object)
{
    FUZZ_ASSERT(object->id == object_id(object->kind, object->bytes, object->size));
    FUZZ_ASSERT(decode_dependencies(object, has_passed, passed) == DECODE_OK);
    FUZZ_ASSERT(index_add(passed, object->id, object->kind));
}

static void check_use(void *passed, const Use *use)
{
    FUZZ_ASSERT(has_passed(passed, OBJECT_DEVICE, use->device));
    FUZZ_ASSERT(has_passed(passed, OBJECT_PIPELINE, use->pipeline) ||
                has_passed(passed, OBJECT_SHADERS, use->pipeline));
}

static void append_block(void *fd, const Block *block)
{
    FUZZ_ASSERT(file_write(*(int *)fd, block->bytes, block_size(block)) == 0);
}

static bool unpack_input(const uint8_t *data, size_t size, Block *block, BlockContent *content)
{
    if (size == 0 || data[0] >= size)
        return false;
    *block = (Block){.object_count = data[0], .content_size = (uint32_t)(size - 1 - data[0])};
    size_t start = block_index_size(block);
    size_t room = ZSTD_compressBound(size);
    uint8_t *bytes = calloc(start + room, 1);
    for (size_t i = 1; i <= block->object_count; i++)
        bytes[BLOCK_HEAD_SIZE + i * OBJECT_ENTRY_SIZE - 1] = data[i];
    block->packed_size =
        (uint32_t)ZSTD_compress(bytes + start, room, data + 1 + data[0], block->content_size, 1);
    block->bytes = bytes;
    bool is_unpacked = block_unpack(block, content);
    free(bytes);
    return is_unpacked;
}

/* Each object is also used, with the first as its device. */
static void append_input_as_content(int fd, const uint8_t *data, size_t size)
{
    Block block;
    BlockContent content = {0};
    ByteList scratch = {0};
    BlockBuilder builder = {.emit = append_block, .context = &fd};
    Use use = {0};
    bool is_unpacked = unpack_input(data, size, &block, &content);
    for (size_t i = 0; is_unpacked && i < block.object_count; i++) {
        Object object;
        if (!block_content_get(&content, i, &scratch, &object))
            continue;
        use.pipeline = object.id = object_id(object.kind, object.bytes, object.size);
        use.device = i == 0 ? object.id : use.device;
        builder_add_object(&builder, &object);
        builder_add_use(&builder, &use);
    }
    builder_flush(&builder);
    free(scratch.data);
    block_content_free(&content);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    int fd = memfd_create("recording", 0);
    FUZZ_ASSERT(file_write(fd, data, size) == 0);
    append_input_as_content(fd, data, size);
    Index passed = {0};
    Checker checker = {.visitor = {check_object, check_use, &passed}};
    BlockScan scan = scan_begin(fd, 0, SCAN_CONTENT);
    for (Block block; scan_next(&scan, &block);)
        checker_take(&checker, &block);
    /* Whatever came before, the sound block at the end is found. */
    FUZZ_ASSERT(scan.end == size || scan.offset == scan.end || scan.is_newer);
    checker_free(&checker);
    index_free(&passed);
    close(fd);
    return 0;
}
