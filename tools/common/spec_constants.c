/* Reads a module no further than its globals. */
#include "tools/common/spec_constants.h"

#include "base/alloc.h"
#include "spirv_names.h"

#include <stdlib.h>

enum { HEADER_WORDS = 5, BOUND_WORD = 3, LARGEST_BOUND = 4194303 };

typedef struct IdFacts {
    uint32_t spec_id_word; /* where its SpecId stands; 0 for none */
    uint32_t name_word;    /* where its OpName starts; 0 for none */
    SpecType type;         /* if the id is a scalar type */
} IdFacts;

typedef struct Scan {
    const uint32_t *words;
    size_t word_count;
    bool swapped;
    uint32_t bound;
    IdFacts *ids; /* with a spare one at `bound`, for ids out of range */
    SpecConstants *constants;
} Scan;

static uint32_t word_at(const Scan *scan, size_t index)
{
    uint32_t word = index < scan->word_count ? scan->words[index] : 0;
    return scan->swapped ? __builtin_bswap32(word) : word;
}

static IdFacts *id_at(const Scan *scan, size_t index)
{
    uint32_t id = word_at(scan, index);
    return &scan->ids[id < scan->bound ? id : scan->bound];
}

static SpecType number_type(SpecKind kind, uint32_t width)
{
    bool usual = width == 8 || width == 16 || width == 32 || width == 64;
    return usual ? (SpecType){kind, (uint8_t)width} : (SpecType){0};
}

static char *read_name(const Scan *scan, size_t at)
{
    size_t length = at > 0 ? word_at(scan, at) >> SpvWordCountShift : 0;
    size_t size = length > 2 ? (length - 2) * sizeof(uint32_t) : 0;
    char *name = alloc_array(size + 1, 1);
    for (size_t i = 0; i < size; i++)
        name[i] = (char)(word_at(scan, at + 2 + i / 4) >> i % 4 * 8);
    return name;
}

static void add_constant(const Scan *scan, const IdFacts *facts, SpecType type, size_t at)
{
    SpecConstants *list = scan->constants;
    list->items = alloc_room(list->items, list->count, sizeof *list->items);
    list->items[list->count++] = (SpecConstant){word_at(scan, facts->spec_id_word), type, at,
                                                read_name(scan, facts->name_word)};
}

static void note_instruction(const Scan *scan, SpvOp op, size_t at, uint32_t length)
{
    IdFacts *first = id_at(scan, at + 1);
    uint32_t second = word_at(scan, at + 2);
    uint32_t third = word_at(scan, at + 3);
    if (op == SpvOpName) {
        first->name_word = (uint32_t)at;
    } else if (op == SpvOpDecorate && second == SpvDecorationSpecId) {
        first->spec_id_word = (uint32_t)at + 3;
    } else if (op == SpvOpGroupDecorate && first->spec_id_word) {
        for (uint32_t i = 2; i < length; i++)
            id_at(scan, at + i)->spec_id_word = first->spec_id_word;
    } else if (op == SpvOpTypeBool) {
        first->type = (SpecType){SPEC_BOOL, 32};
    } else if (op == SpvOpTypeInt) {
        first->type = number_type(third ? SPEC_SIGNED : SPEC_UNSIGNED, second);
    } else if (op == SpvOpTypeFloat) {
        first->type =
            number_type(length > 3 || second < 16 ? SPEC_OTHER_FLOAT : SPEC_FLOAT, second);
    } else if (op >= SpvOpSpecConstantTrue && op <= SpvOpSpecConstant) {
        const IdFacts *result = id_at(scan, at + 2);
        if (result->spec_id_word)
            add_constant(scan, result, first->type, at);
    }
}

bool spec_constants_find(const Input *module, SpecConstants *constants)
{
    *constants = (SpecConstants){0};
    Scan scan = {.words = (const uint32_t *)module->bytes,
                 .word_count = module->size / sizeof(uint32_t),
                 .constants = constants};
    scan.swapped = word_at(&scan, 0) != SpvMagicNumber;
    scan.bound = word_at(&scan, BOUND_WORD);
    if (word_at(&scan, 0) != SpvMagicNumber || scan.bound > LARGEST_BOUND)
        return false;
    scan.ids = alloc_array((size_t)scan.bound + 1, sizeof *scan.ids);
    size_t at = HEADER_WORDS;
    for (uint32_t length = 1; length > 0 && at < scan.word_count; at += length) {
        SpvOp op = (SpvOp)(word_at(&scan, at) & SpvOpCodeMask);
        length = op == SpvOpFunction ? 0 : word_at(&scan, at) >> SpvWordCountShift;
        note_instruction(&scan, op, at, length);
    }
    free(scan.ids);
    return at == scan.word_count || (word_at(&scan, at) & SpvOpCodeMask) == SpvOpFunction;
}

void spec_constants_release(SpecConstants *constants)
{
    for (size_t i = 0; i < constants->count; i++)
        free(constants->items[i].name);
    free(constants->items);
}
