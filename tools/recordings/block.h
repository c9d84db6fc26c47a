/*
 * Objects and uses that are compressed together: the unit of a recording's file, and of an export.
 * Ids and uses stand uncompressed in a directory, so that a file is indexed without unpacking it.
 * docs/formats.md gives the bytes.
 */
#ifndef SPVCACHE_TOOLS_RECORDINGS_BLOCK_H
#define SPVCACHE_TOOLS_RECORDINGS_BLOCK_H

#include "base/bytes.h"
#include "recording/object.h"
#include "tools/common/byte_list.h"

#include <stdbool.h>

#define BLOCK_TAG "SPVR"

enum {
    BLOCK_VERSION = 1,
    BLOCK_HEAD_SIZE = 48,
    BLOCK_USE_SIZE = 20, /* the uses end the directory */
    BLOCK_MAX_OBJECT = 32 << 20,
    /* A block is full at either. Larger ones compress better, and take longer for one object. */
    BLOCK_FULL_CONTENT = 256 << 10,
    BLOCK_MAX_ENTRIES = 1 << 14,
};

typedef struct Block {
    uint32_t object_count;
    uint32_t use_count;
    uint32_t content_size;
    uint32_t packed_size;
    uint64_t directory_checksum;
    uint64_t packed_checksum;
    const uint8_t *bytes; /* from its head on; the caller's to set */
} Block;

typedef enum BlockState { BLOCK_SOUND, BLOCK_DAMAGED, BLOCK_NEWER } BlockState;

BlockState block_read_head(const uint8_t head[BLOCK_HEAD_SIZE], Block *block);

/* Of the head and the directory, and of all. */
size_t block_index_size(const Block *block);
size_t block_size(const Block *block);

bool block_has_sound_directory(const Block *block);
bool block_has_sound_content(const Block *block);

/* All of the above, for bytes that should be exactly one block. */
BlockState block_read(BorrowedBytes bytes, Block *block);

/* From the directory. The object has no bytes yet. */
Object block_object(const Block *block, size_t index);
Use block_use(const Block *block, size_t index);
Use block_read_use(const uint8_t entry[BLOCK_USE_SIZE]);

/* Tells uses apart by device and pipeline, and from objects. */
uint64_t use_key(const Use *use);

/* A block's objects, unpacked. All zero is empty. */
typedef struct BlockContent {
    ByteList bytes;
    struct Member *members;
} BlockContent;

/* The block may hold anything. The content does not need it afterwards. */
bool block_unpack(const Block *block, BlockContent *content);

/* False if it is malformed. The bytes last until `scratch` or the content changes. */
bool block_content_get(const BlockContent *content, size_t index, ByteList *scratch,
                       Object *object);

void block_content_free(BlockContent *content);

typedef struct BlockVisitor {
    void (*object)(void *context, const Object *object);
    void (*use)(void *context, const Use *use);
    void *context;
} BlockVisitor;

/* Gathers objects and uses into blocks. Starts as zeros, with the first two set. */
typedef struct BlockBuilder {
    void (*emit)(void *context, const Block *block);
    void *context;
    ByteList objects;
    ByteList uses;
    ByteList sizes;
    ByteList states;
    ByteList code;
} BlockBuilder;

/* These first emit a block that is full. An object has at most BLOCK_MAX_OBJECT bytes. */
void builder_add_object(BlockBuilder *builder, const Object *object);
void builder_add_use(BlockBuilder *builder, const Use *use);

/* One that calls those two. */
BlockVisitor builder_visitor(BlockBuilder *builder);

/* Emits what is left, if anything, and frees the builder's memory. It can be used again. */
void builder_flush(BlockBuilder *builder);

#endif
