#include "tools/recordings/check.h"

#include "ir/raw.h"
#include "recording/decode.h"
#include "tools/common/alloc.h"

#include <stdlib.h>

/* Of libraries within libraries, with their layouts. It bounds whoever follows the ids. */
enum { MOST_DEPTH = 16 };

typedef struct CheckedObject {
    ObjectFacts facts;
    ObjectKind kind;
    unsigned depth;
    bool is_withheld;
} CheckedObject;

typedef struct Resolving {
    const Checker *checker;
    unsigned depth;
    bool is_withheld;
} Resolving;

static const CheckedObject *find(const Checker *checker, ObjectId id)
{
    uint64_t place = 0;
    return index_find(&checker->places, id, &place) && place < checker->object_count
               ? &checker->objects[place]
               : NULL;
}

/* Nothing is created from the result, so any handle and any code will do. */
static bool resolve(void *user, ObjectKind kind, ObjectId id, bool as_code, Resolved *out)
{
    (void)kind;
    (void)as_code;
    static const uint32_t code[HEADER_WORDS] = {SpvMagicNumber};
    Resolving *resolving = user;
    const CheckedObject *needed = find(resolving->checker, id);
    if (!needed)
        return false;
    if (needed->depth >= resolving->depth)
        resolving->depth = needed->depth + 1;
    resolving->is_withheld |= needed->is_withheld;
    *out = (Resolved){needed->kind, needed->facts, id, code, sizeof code};
    return true;
}

static bool is_spirv(const Object *object)
{
    RawModule module = raw_native_module(object->bytes, object->size);
    return object->size % sizeof(uint32_t) == 0 && raw_has_magic(module) && raw_is_whole(module);
}

static bool examine(const Checker *checker, const Object *object, CheckedObject *checked)
{
    *checked = (CheckedObject){.kind = object->kind};
    if (object->kind < OBJECT_DEVICE || object->kind > OBJECT_SHADERS ||
        object->id != object_id(object->kind, object->bytes, object->size))
        return false;
    if (object->kind == OBJECT_CODE)
        return is_spirv(object);
    Resolving resolving = {.checker = checker};
    Decoded decoded;
    DecodeStatus status =
        decode_object(&decoded, object, &(DecodeCallbacks){.user = &resolving, .resolve = resolve});
    checked->facts = decoded.facts;
    checked->depth = resolving.depth;
    checked->is_withheld = resolving.is_withheld;
    decoded_free(&decoded);
    return status == DECODE_OK && checked->depth <= MOST_DEPTH;
}

static bool take_object(Checker *checker, const Object *object)
{
    if (find(checker, object->id))
        return true;
    CheckedObject checked;
    if (!examine(checker, object, &checked) ||
        !index_add(&checker->places, object->id, checker->object_count))
        return false;
    checked.is_withheld |= checker->withholds && checker->withholds(object);
    checker->objects = alloc_room(checker->objects, checker->object_count, sizeof checked);
    checker->objects[checker->object_count++] = checked;
    if (!checked.is_withheld)
        checker->visitor.object(checker->visitor.context, object);
    return true;
}

static void take_use(Checker *checker, const Use *use)
{
    const CheckedObject *device = find(checker, use->device);
    const CheckedObject *pipeline = find(checker, use->pipeline);
    if (!device || device->kind != OBJECT_DEVICE || !pipeline || pipeline->kind < OBJECT_PIPELINE) {
        checker->refused++;
        checker->refused_uses++;
    } else if (index_add(&checker->places, use_key(use), UINT64_MAX - 1)) {
        if (device->is_withheld || pipeline->is_withheld) {
            checker->withheld++;
        } else {
            checker->passed++;
            checker->visitor.use(checker->visitor.context, use);
        }
    }
}

void checker_take(Checker *checker, const Block *block)
{
    BlockContent content = {0};
    ByteList scratch = {0};
    bool is_unpacked = block_unpack(block, &content);
    checker->refused += !is_unpacked;
    for (size_t i = 0; is_unpacked && i < block->object_count; i++) {
        Object object;
        if (!block_content_get(&content, i, &scratch, &object) || !take_object(checker, &object))
            checker->refused++;
    }
    for (size_t i = 0; i < block->use_count; i++) {
        Use use = block_use(block, i);
        take_use(checker, &use);
    }
    free(scratch.data);
    block_content_free(&content);
}

void checker_free(Checker *checker)
{
    index_free(&checker->places);
    free(checker->objects);
}
