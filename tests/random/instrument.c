/*
 * Makes a copy of a module that must write the same results if the module is well defined. Its
 * undefined values are conspicuous ones, and it counts the turns of its loops, because lavapipe
 * quietly ends an endless one. Reaching an OpUnreachable counts as such a loop.
 */
#include "tests/random/trial.h"

#include "tests/random/words.h"

#include <string.h>

/* The filler for type T has the id bound + T. */
typedef struct Instrumenter {
    uint32_t bound;
    const uint32_t **definitions; /* of types and plain constants, and of the fillers made */
    uint32_t *words;
    size_t count;
    uint32_t next_id;
    uint32_t uint_type;
    uint32_t results; /* the variable */
    bool needed;
} Instrumenter;

enum { MOST_PARTS = 64, FILLER_BYTE = 0x55, FILLER_FLOAT = 0x42aa0000 };

static uint32_t *put(Instrumenter *copy, SpvOp opcode, const uint32_t *operands, uint32_t count)
{
    uint32_t *at = copy->words + copy->count;
    *at = (count + 1) << SpvWordCountShift | opcode;
    memcpy(at + 1, operands, count * sizeof *at);
    copy->count += count + 1;
    return at;
}

static uint32_t part_count(const Instrumenter *copy, const uint32_t *type)
{
    if (opcode_of(type) == SpvOpTypeStruct)
        return length_of(type) - 2;
    if (opcode_of(type) != SpvOpTypeArray)
        return type[3];
    const uint32_t *length = copy->definitions[type[3]];
    return length ? length[3] : UINT32_MAX;
}

/* NULL if the type can have no constant. */
static const uint32_t *put_filler(Instrumenter *copy, const uint32_t *type, uint32_t id)
{
    SpvOp opcode = opcode_of(type);
    uint32_t operands[2 + MOST_PARTS] = {type[1], id};
    if (opcode == SpvOpTypeBool)
        return put(copy, SpvOpConstantTrue, operands, 2);
    if (opcode == SpvOpTypeInt || opcode == SpvOpTypeFloat) {
        operands[2] = operands[3] =
            opcode == SpvOpTypeFloat && type[2] >= 32 ? FILLER_FLOAT : FILLER_BYTE;
        return put(copy, SpvOpConstant, operands, type[2] > 32 ? 4 : 3);
    }
    if (opcode != SpvOpTypeVector && opcode != SpvOpTypeMatrix && opcode != SpvOpTypeArray &&
        opcode != SpvOpTypeStruct)
        return NULL;
    uint32_t count = part_count(copy, type);
    if (count > MOST_PARTS)
        return NULL;
    for (uint32_t i = 0; i < count; i++) {
        operands[2 + i] = copy->bound + type[opcode == SpvOpTypeStruct ? 2 + i : 2];
        if (!copy->definitions[operands[2 + i]])
            return NULL;
    }
    return put(copy, SpvOpConstantComposite, operands, 2 + count);
}

/* False if the instruction is to stay as it is. */
static bool put_filled(Instrumenter *copy, const uint32_t *at, bool in_function)
{
    bool bare = opcode_of(at) == SpvOpVariable && length_of(at) == 4 &&
                (at[3] == SpvStorageClassFunction || at[3] == SpvStorageClassPrivate);
    if (!bare && opcode_of(at) != SpvOpUndef)
        return false;
    uint32_t type = bare ? copy->definitions[at[1]][3] : at[1], filler = copy->bound + type;
    if (!copy->definitions[filler])
        return false;
    if (bare)
        put(copy, SpvOpVariable, (uint32_t[]){at[1], at[2], at[3], filler}, 4);
    else if (in_function)
        put(copy, SpvOpCopyObject, (uint32_t[]){type, at[2], filler}, 3);
    else
        put_filler(copy, copy->definitions[type], at[2]);
    copy->needed = true;
    return true;
}

/* What the count of turns needs has the ids 2 * bound + these. */
enum { COUNT_POINTER, CONSTANT_ZERO, CONSTANT_ONE, CONSTANT_LANES, CONSTANT_ENDLESS, COUNT_IDS };

static void declare_count(Instrumenter *copy, SpvStorageClass storage)
{
    uint32_t first = 2 * copy->bound, type = copy->uint_type;
    put(copy, SpvOpTypePointer, (uint32_t[]){first + COUNT_POINTER, storage, type}, 3);
    put(copy, SpvOpConstant, (uint32_t[]){type, first + CONSTANT_ZERO, 0}, 3);
    put(copy, SpvOpConstant, (uint32_t[]){type, first + CONSTANT_ONE, 1}, 3);
    put(copy, SpvOpConstant, (uint32_t[]){type, first + CONSTANT_LANES, LANES}, 3);
    put(copy, SpvOpConstant, (uint32_t[]){type, first + CONSTANT_ENDLESS, ENDLESS_TURNS}, 3);
}

/* atomicAdd(results[LANES].x, amount). The scope 1 is the device. */
static void count_turns(Instrumenter *copy, uint32_t amount)
{
    uint32_t first = 2 * copy->bound, zero = first + CONSTANT_ZERO, one = first + CONSTANT_ONE;
    uint32_t pointer = copy->next_id++, sum = copy->next_id++;
    put(copy, SpvOpAccessChain,
        (uint32_t[]){first + COUNT_POINTER, pointer, copy->results, zero, first + CONSTANT_LANES,
                     zero},
        6);
    put(copy, SpvOpAtomicIAdd,
        (uint32_t[]){copy->uint_type, sum, pointer, one, zero, first + amount}, 6);
    copy->needed = true;
}

static void note_definition(Instrumenter *copy, const uint32_t *at)
{
    SpvOp opcode = opcode_of(at);
    if (decorates(at, SpvDecorationBinding, RESULT_BINDING))
        copy->results = at[1];
    if (opcode == SpvOpTypeInt && at[2] == 32 && !at[3])
        copy->uint_type = at[1];
    if (opcode == SpvOpVariable && at[2] == copy->results)
        declare_count(copy, at[3]);
    if (opcode == SpvOpConstant)
        copy->definitions[at[2]] = at;
    if (opcode >= SpvOpTypeVoid && opcode <= SpvOpTypeFunction) {
        copy->definitions[at[1]] = at;
        copy->definitions[copy->bound + at[1]] = put_filler(copy, at, copy->bound + at[1]);
    }
}

TestBytes instrument(TestBytes code)
{
    uint32_t bound = bound_of(code);
    Instrumenter copy = {.bound = bound,
                         .definitions = (const uint32_t **)test_alloc(sizeof(void *) * 2 * bound),
                         .words = test_alloc(code.size * (MOST_PARTS + 4)),
                         .count = HEADER_WORDS,
                         .next_id = 2 * bound + COUNT_IDS};
    memcpy(copy.words, code.data, HEADER_WORDS * sizeof *copy.words);
    bool in_function = false;
    FOR_INSTRUCTIONS (at, code) {
        SpvOp opcode = opcode_of(at);
        in_function |= opcode == SpvOpFunction;
        if (opcode == SpvOpLoopMerge || opcode == SpvOpUnreachable)
            count_turns(&copy, opcode == SpvOpLoopMerge ? CONSTANT_ONE : CONSTANT_ENDLESS);
        if (!put_filled(&copy, at, in_function))
            put(&copy, opcode, at + 1, length_of(at) - 1);
        note_definition(&copy, at);
    }
    copy.words[BOUND_WORD] = copy.next_id;
    TestBytes filled = {(char *)copy.words, copy.count * sizeof *copy.words};
    return copy.needed ? filled : code;
}
