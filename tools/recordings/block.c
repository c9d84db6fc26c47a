/* Like compresses best beside like, so the content has all sizes, then all states, then all code.
 */
#include "tools/recordings/block.h"

#include "base/hash.h"
#include "protocol/wire.h"
#include "store/filter.h"
#include "tools/common/alloc.h"

#include <stdlib.h>
#include <zstd.h>

enum {
    TAG_SIZE = sizeof BLOCK_TAG - 1,
    CHECKED_HEAD_SIZE = BLOCK_HEAD_SIZE - 8,
    OBJECT_ENTRY_SIZE = 9,
    SIZES_ENTRY_SIZE = 8,
    MAX_CONTENT = 56 << 20, /* room for the largest object at its worst, in a nearly full block */
    ZSTD_LEVEL = 9,
};

typedef struct Member {
    Object object;
    uint32_t stored_size;
} Member;

/* ---- Reading ---- */

BlockState block_read_head(const uint8_t head[BLOCK_HEAD_SIZE], Block *block)
{
    if (memcmp(head, BLOCK_TAG, TAG_SIZE) != 0)
        return BLOCK_DAMAGED;
    WireReader reader = wire_reader((ProtocolBytes){head + TAG_SIZE, BLOCK_HEAD_SIZE - TAG_SIZE});
    uint64_t version = wire_get(&reader, 4);
    *block = (Block){.object_count = (uint32_t)wire_get(&reader, 4)};
    block->use_count = (uint32_t)wire_get(&reader, 4);
    block->content_size = (uint32_t)wire_get(&reader, 4);
    block->packed_size = (uint32_t)wire_get(&reader, 4);
    block->directory_checksum = wire_get(&reader, 8);
    block->packed_checksum = wire_get(&reader, 8);
    if (wire_get(&reader, 8) != hash_bytes(0, head, CHECKED_HEAD_SIZE))
        return BLOCK_DAMAGED;
    if (version > BLOCK_VERSION)
        return BLOCK_NEWER;
    bool fits = (uint64_t)block->object_count + block->use_count <= BLOCK_MAX_ENTRIES &&
                block->content_size <= MAX_CONTENT &&
                block->packed_size <= ZSTD_COMPRESSBOUND(MAX_CONTENT);
    return version == BLOCK_VERSION && fits ? BLOCK_SOUND : BLOCK_DAMAGED;
}

size_t block_index_size(const Block *block)
{
    return BLOCK_HEAD_SIZE + (size_t)block->object_count * OBJECT_ENTRY_SIZE +
           (size_t)block->use_count * BLOCK_USE_SIZE;
}

size_t block_size(const Block *block)
{
    return block_index_size(block) + block->packed_size;
}

static uint64_t directory_checksum(const Block *block)
{
    return hash_bytes(0, block->bytes + BLOCK_HEAD_SIZE, block_index_size(block) - BLOCK_HEAD_SIZE);
}

static uint64_t packed_checksum(const Block *block)
{
    return hash_bytes(0, block->bytes + block_index_size(block), block->packed_size);
}

bool block_has_sound_directory(const Block *block)
{
    return directory_checksum(block) == block->directory_checksum;
}

bool block_has_sound_content(const Block *block)
{
    return packed_checksum(block) == block->packed_checksum;
}

BlockState block_read(BorrowedBytes bytes, Block *block)
{
    BlockState state =
        bytes.size < BLOCK_HEAD_SIZE ? BLOCK_DAMAGED : block_read_head(bytes.data, block);
    if (state != BLOCK_SOUND)
        return state;
    block->bytes = bytes.data;
    bool is_sound = block_size(block) == bytes.size && block_has_sound_directory(block) &&
                    block_has_sound_content(block);
    return is_sound ? BLOCK_SOUND : BLOCK_DAMAGED;
}

Object block_object(const Block *block, size_t index)
{
    const uint8_t *entry = block->bytes + BLOCK_HEAD_SIZE + index * OBJECT_ENTRY_SIZE;
    WireReader reader = wire_reader((ProtocolBytes){entry, OBJECT_ENTRY_SIZE});
    Object object = {.id = wire_get(&reader, 8)};
    object.kind = (ObjectKind)wire_get(&reader, 1);
    return object;
}

Use block_read_use(const uint8_t entry[BLOCK_USE_SIZE])
{
    WireReader reader = wire_reader((ProtocolBytes){entry, BLOCK_USE_SIZE});
    Use use = {.device = wire_get(&reader, 8)};
    use.pipeline = wire_get(&reader, 8);
    use.milliseconds = (uint32_t)wire_get(&reader, 4);
    return use;
}

Use block_use(const Block *block, size_t index)
{
    return block_read_use(block->bytes + block_index_size(block) -
                          (block->use_count - index) * BLOCK_USE_SIZE);
}

uint64_t use_key(const Use *use)
{
    return hash_bytes(use->device, &use->pipeline, sizeof use->pipeline);
}

static bool find_members(const Block *block, BlockContent *content)
{
    WireReader rest = wire_reader((ProtocolBytes){content->bytes.data, content->bytes.size});
    WireReader sizes =
        wire_reader(wire_take(&rest, (size_t)block->object_count * SIZES_ENTRY_SIZE));
    Member *members = content->members = alloc_array(block->object_count, sizeof *members);
    bool fits = true;
    for (size_t i = 0; i < block->object_count; i++) {
        Object *object = &members[i].object;
        *object = block_object(block, i);
        object->size = (uint32_t)wire_get(&sizes, 4);
        members[i].stored_size = (uint32_t)wire_get(&sizes, 4);
        /* A filtered word takes a byte at least, so a claimed size costs no more than it should. */
        fits &= object->size <= BLOCK_MAX_OBJECT &&
                (object->kind == OBJECT_CODE ? object->size / 4 <= members[i].stored_size
                                             : object->size == members[i].stored_size);
        if (object->kind != OBJECT_CODE)
            object->bytes = wire_take(&rest, members[i].stored_size).data;
    }
    for (size_t i = 0; i < block->object_count; i++)
        if (members[i].object.kind == OBJECT_CODE)
            members[i].object.bytes = wire_take(&rest, members[i].stored_size).data;
    return fits && !rest.overrun && rest.left == 0;
}

bool block_unpack(const Block *block, BlockContent *content)
{
    block_content_free(content);
    uint8_t *out = byte_list_extend(&content->bytes, block->content_size);
    return ZSTD_decompress(out, block->content_size, block->bytes + block_index_size(block),
                           block->packed_size) == block->content_size &&
           find_members(block, content);
}

bool block_content_get(const BlockContent *content, size_t index, ByteList *scratch, Object *object)
{
    const Member *member = &content->members[index];
    *object = member->object;
    if (object->kind != OBJECT_CODE)
        return true;
    size_t bound = filter_bound(object->size);
    if (member->stored_size > bound)
        return false;
    /* Undoing the filter of nonsense reads up to the bound, so it works on a padded copy. */
    scratch->size = 0;
    uint8_t *module = byte_list_extend(scratch, object->size + bound);
    uint8_t *filtered = module + object->size;
    memcpy(filtered, object->bytes, member->stored_size);
    memset(filtered + member->stored_size, 0, bound - member->stored_size);
    object->bytes = module;
    return filter_undo(FILTER_PLAIN, filtered, module, object->size) == member->stored_size;
}

void block_content_free(BlockContent *content)
{
    free(content->bytes.data);
    free(content->members);
    *content = (BlockContent){0};
}

/* ---- Writing ---- */

static bool has_most_entries(const BlockBuilder *builder)
{
    return builder->objects.size / OBJECT_ENTRY_SIZE + builder->uses.size / BLOCK_USE_SIZE ==
           BLOCK_MAX_ENTRIES;
}

/* Uses take no content, so they stay with their pipelines, and damage costs one block's. */
void builder_add_object(BlockBuilder *builder, const Object *object)
{
    if (has_most_entries(builder) ||
        builder->sizes.size + builder->states.size + builder->code.size >= BLOCK_FULL_CONTENT)
        builder_flush(builder);
    size_t stored_size = object->size;
    if (object->kind == OBJECT_CODE) {
        size_t bound = filter_bound(object->size);
        stored_size = filter_apply(FILTER_PLAIN, (BorrowedBytes){object->bytes, object->size},
                                   byte_list_extend(&builder->code, bound));
        builder->code.size -= bound - stored_size;
    } else {
        byte_list_append(&builder->states, object->bytes, object->size);
    }
    uint8_t *at = byte_list_extend(&builder->sizes, SIZES_ENTRY_SIZE);
    wire_put(&at, object->size, 4);
    wire_put(&at, stored_size, 4);
    at = byte_list_extend(&builder->objects, OBJECT_ENTRY_SIZE);
    wire_put(&at, object->id, 8);
    wire_put(&at, object->kind, 1);
}

void builder_add_use(BlockBuilder *builder, const Use *use)
{
    if (has_most_entries(builder))
        builder_flush(builder);
    uint8_t *at = byte_list_extend(&builder->uses, BLOCK_USE_SIZE);
    wire_put(&at, use->device, 8);
    wire_put(&at, use->pipeline, 8);
    wire_put(&at, use->milliseconds, 4);
}

static void visit_object(void *builder, const Object *object)
{
    builder_add_object(builder, object);
}

static void visit_use(void *builder, const Use *use)
{
    builder_add_use(builder, use);
}

BlockVisitor builder_visitor(BlockBuilder *builder)
{
    return (BlockVisitor){visit_object, visit_use, builder};
}

static void write_head(const Block *block, uint8_t *head)
{
    uint8_t *at = head;
    wire_put_bytes(&at, (ProtocolBytes){BLOCK_TAG, TAG_SIZE});
    wire_put(&at, BLOCK_VERSION, 4);
    wire_put(&at, block->object_count, 4);
    wire_put(&at, block->use_count, 4);
    wire_put(&at, block->content_size, 4);
    wire_put(&at, block->packed_size, 4);
    wire_put(&at, block->directory_checksum, 8);
    wire_put(&at, block->packed_checksum, 8);
    wire_put(&at, hash_bytes(0, head, CHECKED_HEAD_SIZE), 8);
}

static void emit_block(BlockBuilder *builder)
{
    ByteList *content = &builder->sizes;
    byte_list_append(content, builder->states.data, builder->states.size);
    byte_list_append(content, builder->code.data, builder->code.size);
    ByteList out = {0};
    byte_list_extend(&out, BLOCK_HEAD_SIZE);
    byte_list_append(&out, builder->objects.data, builder->objects.size);
    byte_list_append(&out, builder->uses.data, builder->uses.size);
    size_t room = ZSTD_compressBound(content->size);
    size_t packed_size =
        ZSTD_compress(byte_list_extend(&out, room), room, content->data, content->size, ZSTD_LEVEL);
    alloc_checked(ZSTD_isError(packed_size) ? NULL : out.data); /* only memory can be lacking */
    Block block = {
        .object_count = (uint32_t)(builder->objects.size / OBJECT_ENTRY_SIZE),
        .use_count = (uint32_t)(builder->uses.size / BLOCK_USE_SIZE),
        .content_size = (uint32_t)content->size,
        .packed_size = (uint32_t)packed_size,
        .bytes = out.data,
    };
    block.directory_checksum = directory_checksum(&block);
    block.packed_checksum = packed_checksum(&block);
    write_head(&block, out.data);
    builder->emit(builder->context, &block);
    free(out.data);
}

void builder_flush(BlockBuilder *builder)
{
    if (builder->objects.size > 0 || builder->uses.size > 0)
        emit_block(builder);
    free(builder->objects.data);
    free(builder->uses.data);
    free(builder->sizes.data);
    free(builder->states.data);
    free(builder->code.data);
    *builder = (BlockBuilder){.emit = builder->emit, .context = builder->context};
}
