/*
 * Undefined values. The optimizer must leave them undefined, because games count on a driver's
 * zero. Lavapipe gives that zero only sometimes, so both sides of a comparison get it written out.
 */
#include "tests/random/trial.h"

#include "tests/random/words.h"
#include "tools/verify/words.h"

#include <stdlib.h>
#include <string.h>

enum { SHUFFLES_PER_UNDEFINED = 4, MOST_LANES = 4 };

/* The zero of type T has the id bound + T. */
typedef struct Zeroing {
    Words code;
    uint32_t bound;
    uint32_t next_id;
    uint32_t *pointees; /* by pointer type */
    bool *needs_zero;   /* by type */
    bool in_function;
} Zeroing;

void undefine_lanes(Rng *rng, TestBytes code)
{
    FOR_INSTRUCTIONS (at, code)
        if (opcode_of(at) == SpvOpVectorShuffle && rng_one_in(rng, SHUFFLES_PER_UNDEFINED))
            ((uint32_t *)at)[FIRST_LANE + rng_below(rng, (int)length_of(at) - FIRST_LANE)] =
                NO_LANE;
}

/* The type of what the instruction leaves undefined, or 0. */
static uint32_t undefined_type(const Zeroing *zeroing, const uint32_t *at)
{
    SpvOp opcode = opcode_of(at);
    if (opcode == SpvOpVariable && length_of(at) == 4 &&
        (at[3] == SpvStorageClassFunction || at[3] == SpvStorageClassPrivate))
        return zeroing->pointees[at[1]];
    for (uint32_t i = FIRST_LANE; opcode == SpvOpVectorShuffle && i < length_of(at); i++)
        if (at[i] == NO_LANE)
            return at[1];
    return opcode == SpvOpUndef ? at[1] : 0;
}

/* One shuffle for the lanes that are defined, and one that puts zeros between them. */
static void put_shuffle(Zeroing *zeroing, const uint32_t *at, uint32_t zero)
{
    uint32_t partial = zeroing->next_id++, length = length_of(at);
    uint32_t first[FIRST_LANE + MOST_LANES] = {at[0], at[1], partial, at[3], at[4]};
    uint32_t second[FIRST_LANE + MOST_LANES] = {at[0], at[1], at[2], partial, zero};
    for (uint32_t i = FIRST_LANE; i < length; i++) {
        first[i] = at[i] == NO_LANE ? 0 : at[i];
        second[i] = (at[i] == NO_LANE ? length : i) - FIRST_LANE;
    }
    words_append(&zeroing->code, first, length);
    words_append(&zeroing->code, second, length);
}

static void put_instruction(Zeroing *zeroing, const uint32_t *at)
{
    Words *code = &zeroing->code;
    SpvOp opcode = opcode_of(at);
    uint32_t type = undefined_type(zeroing, at), zero = zeroing->bound + type;
    zeroing->in_function |= opcode == SpvOpFunction;
    if (!type)
        words_append(code, at, length_of(at));
    else if (opcode == SpvOpVariable)
        EMIT(code, SpvOpVariable, at[1], at[2], at[3], zero);
    else if (opcode == SpvOpVectorShuffle)
        put_shuffle(zeroing, at, zero);
    else if (zeroing->in_function)
        EMIT(code, SpvOpCopyObject, type, at[2], zero);
    else
        EMIT(code, SpvOpConstantNull, type, at[2]);
    /* Or lavapipe would forward a store that is out of bounds by itself. */
    if (decorates(at, SpvDecorationBinding, DATA_BINDING))
        EMIT(code, SpvOpDecorate, at[1], SpvDecorationVolatile);
    if (opcode >= SpvOpTypeBool && opcode <= SpvOpTypeStruct && zeroing->needs_zero[at[1]])
        EMIT(code, SpvOpConstantNull, at[1], zeroing->bound + at[1]);
}

TestBytes undefined_as_zero(TestBytes code)
{
    uint32_t bound = bound_of(code);
    Arena arena = {0};
    Zeroing zeroing = {.code.arena = &arena,
                       .bound = bound,
                       .next_id = 2 * bound,
                       .pointees = test_alloc(bound * sizeof(uint32_t)),
                       .needs_zero = test_alloc(bound * sizeof(bool))};
    FOR_INSTRUCTIONS (at, code) {
        if (opcode_of(at) == SpvOpTypePointer)
            zeroing.pointees[at[1]] = at[3];
        zeroing.needs_zero[undefined_type(&zeroing, at)] = true;
    }
    words_append(&zeroing.code, (const uint32_t *)code.data, HEADER_WORDS);
    FOR_INSTRUCTIONS (at, code)
        put_instruction(&zeroing, at);
    zeroing.code.list.items[BOUND_WORD] = zeroing.next_id;
    size_t size = zeroing.code.list.count * sizeof(uint32_t);
    TestBytes zeroed = {memcpy(test_alloc(size), zeroing.code.list.items, size), size};
    arena_free(&arena);
    return zeroed;
}

/* Whether an OpSelect has an arm that is, or else is not, the result of an `opcode`. */
static bool has_arm(TestBytes code, bool is, SpvOp opcode)
{
    bool *is_result = test_alloc(bound_of(code) * sizeof(bool));
    FOR_INSTRUCTIONS (at, code) {
        if (opcode_of(at) == opcode)
            is_result[at[2]] = true;
        if (opcode_of(at) == SpvOpSelect && (is_result[at[4]] == is || is_result[at[5]] == is))
            return true;
    }
    return false;
}

bool gains_undefined_arm(TestBytes input, TestBytes output)
{
    return has_arm(output, true, SpvOpUndef) && !has_arm(input, false, SpvOpConstant);
}
