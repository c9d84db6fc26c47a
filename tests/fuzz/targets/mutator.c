/* Changes a module an instruction at a time, so that most mutants get past the reader. */
#include <string.h>

#include "ir/module.h"
#include "tests/fuzz/targets/fuzz.h"
#include "tests/support/rng.h"

enum { MAX_WORDS = 1 << 14, MAX_NEW_WORDS = 16, BOUND_WORD = 3, TRIES = 24 };

typedef struct Mutant {
    uint32_t words[MAX_WORDS];
    uint32_t count;
    uint32_t capacity;
    uint32_t starts[MAX_WORDS]; /* of each instruction, and then `count` */
    uint32_t instructions;
    Rng rng;
} Mutant;

static uint32_t below(Mutant *m, uint32_t limit)
{
    return rng_below(&m->rng, limit);
}

static bool find_instructions(Mutant *m)
{
    uint32_t at = HEADER_WORDS;
    for (m->instructions = 0; at < m->count && m->words[at] >> 16; at += m->words[at] >> 16)
        m->starts[m->instructions++] = at;
    m->starts[m->instructions] = at;
    return at == m->count && m->instructions;
}

static uint32_t *words_of(Mutant *m, uint32_t index)
{
    return &m->words[m->starts[index]];
}

static uint32_t length_of(const Mutant *m, uint32_t index)
{
    return m->starts[index + 1] - m->starts[index];
}

static const OpInfo *op_info(uint32_t first_word)
{
    uint32_t op = first_word & 0xffff;
    return &grammar_ops[op < grammar_op_limit ? op : SpvOpNop];
}

/* The word that holds the instruction's result, or 0. */
static uint32_t result_word(const uint32_t *words)
{
    uint32_t flags = op_info(words[0])->flags;
    uint32_t at = 1 + (flags & OP_HAS_TYPE);
    return (flags & OP_HAS_RESULT) && at < words[0] >> 16 ? at : 0;
}

static const uint32_t *definition_of(Mutant *m, uint32_t id)
{
    for (uint32_t i = 0; i < m->instructions; i++) {
        const uint32_t *words = words_of(m, i);
        if (result_word(words) && words[result_word(words)] == id)
            return words;
    }
    return NULL;
}

/* Both are types, both are labels, or both are values; if `closely`, of one opcode or type. */
static bool resemble(const uint32_t *a, const uint32_t *b, bool closely)
{
    if (result_word(a) != result_word(b))
        return false;
    if (result_word(a) == 2)
        return !closely || a[1] == b[1];
    return closely ? (a[0] & 0xffff) == (b[0] & 0xffff)
                   : op_info(a[0])->kind == op_info(b[0])->kind;
}

/* An id for instruction `user`: mostly an earlier one, and mostly one like `old`. */
static uint32_t choose_id(Mutant *m, uint32_t user, uint32_t old)
{
    const uint32_t *model = below(m, 8) ? definition_of(m, old) : NULL;
    bool looks_ahead = !below(m, 16) ||
                       (model && ((model[0] & 0xffff) == SpvOpLabel || model > words_of(m, user)));
    bool closely = below(m, 2);
    for (int try = 0; try < TRIES; try++) {
        const uint32_t *words = words_of(m, below(m, looks_ahead ? m->instructions : user));
        if (result_word(words) && (!model || resemble(model, words, closely)))
            return words[result_word(words)];
    }
    return old;
}

/* Puts `added` words in place of `removed` ones. False if there is no room. */
static bool splice(Mutant *m, uint32_t at, uint32_t removed, const uint32_t *words, uint32_t added)
{
    if (m->count - removed + added > m->capacity)
        return false;
    memmove(m->words + at + added, m->words + at + removed, (m->count - at - removed) * 4);
    memcpy(m->words + at, words, added * 4);
    m->count += added - removed;
    return true;
}

static void change_id(Mutant *m, uint32_t index)
{
    uint32_t *words = words_of(m, index);
    uint32_t at = below(m, length_of(m, index));
    if (at && at != result_word(words))
        words[at] = choose_id(m, index, words[at]);
}

static void change_literal(Mutant *m, uint32_t index)
{
    static const uint32_t edges[] = {64,         255,        0xffff,     0x10000,
                                     0x7f800000, 0x7fffffff, 0x80000000, 0xffffffff};
    uint32_t *words = words_of(m, index);
    uint32_t at = length_of(m, index) - 1 - below(m, 2) * below(m, length_of(m, index));
    if (at > result_word(words))
        words[at] = below(m, 3) ? below(m, below(m, 2) ? 5 : 90) : edges[below(m, 8)];
}

/* To one that takes as many operands, and half the time to a neighbour. */
static void change_opcode(Mutant *m, uint32_t index)
{
    uint32_t *words = words_of(m, index);
    const OpInfo *old = op_info(words[0]);
    uint32_t operands = length_of(m, index) - 1 - result_word(words);
    for (int try = 0; try < 8 * TRIES; try++) {
        uint32_t op = try % 2 ? (words[0] + below(m, 33) - 16) & 0xffff
                              : below(m, below(m, 4) ? SpvOpPtrDiff + 1 : grammar_op_limit);
        const OpInfo *info = op_info(op);
        if ((info->flags & OP_REVIEWED) && op < grammar_op_limit &&
            !((info->flags ^ old->flags) & (OP_HAS_TYPE | OP_HAS_RESULT)) &&
            (info->kind < KIND_SPECIAL) == (old->kind < KIND_SPECIAL) &&
            operands >= info->required && (info->tail[0] || operands == info->fixed)) {
            words[0] = (words[0] & 0xffff0000) | op;
            return;
        }
    }
}

static void change_length(Mutant *m, uint32_t index)
{
    uint32_t end = m->starts[index + 1];
    uint32_t added[2] = {m->words[end - 2], m->words[end - 1]};
    uint32_t count = 1 + below(m, 2);
    if (below(m, 2) && splice(m, end, 0, added + 2 - count, count))
        *words_of(m, index) += count << 16;
    else if (length_of(m, index) > count && splice(m, end - count, count, added, 0))
        *words_of(m, index) -= count << 16;
}

static void remove_instruction(Mutant *m, uint32_t index)
{
    const uint32_t *words = words_of(m, index);
    uint32_t id = result_word(words) ? words[result_word(words)] : 0;
    uint32_t heir = choose_id(m, index, id);
    for (uint32_t i = index + 1; id && i < m->instructions; i++)
        for (uint32_t at = m->starts[i] + 1; at < m->starts[i + 1]; at++)
            m->words[at] = m->words[at] == id ? heir : m->words[at];
    splice(m, m->starts[index], length_of(m, index), &id, 0);
}

/* The copy has a new id, which takes over one later use of the old. */
static void copy_instruction(Mutant *m, uint32_t index)
{
    uint32_t copy[MAX_NEW_WORDS];
    uint32_t length = length_of(m, index);
    if (length > MAX_NEW_WORDS)
        return;
    memcpy(copy, words_of(m, index), length * 4);
    uint32_t place = index + 1 + below(m, 2) * below(m, m->instructions - index);
    uint32_t result = result_word(copy);
    if (result) {
        uint32_t old = copy[result];
        copy[result] = m->words[BOUND_WORD]++;
        uint32_t at = m->starts[place];
        while (at < m->count && (m->words[at] != old || !below(m, 3)))
            at++;
        if (at < m->count)
            m->words[at] = copy[result];
        if (result == 2 && length > 3 && below(m, 2))
            copy[3] = old;
    }
    splice(m, m->starts[place], 0, copy, length);
}

static void move_instruction(Mutant *m, uint32_t index)
{
    uint32_t moved[MAX_NEW_WORDS];
    uint32_t length = length_of(m, index);
    uint32_t place = index + below(m, 25) - 12;
    if (length > MAX_NEW_WORDS || place > m->instructions)
        return;
    memcpy(moved, words_of(m, index), length * 4);
    splice(m, m->starts[index], length, moved, 0);
    splice(m, m->starts[place] - (place > index ? length : 0), 0, moved, length);
}

static void change_options(Mutant *m, uint32_t index)
{
    (void)index;
    m->words[FUZZ_OPTIONS_WORD] = below(m, 4) ? rng_bits(&m->rng) : 0;
    if (!below(m, 8))
        m->words[1] = 0x10000 | below(m, 7) << 8; /* the version of SPIR-V */
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed)
{
    static void (*const mutations[])(Mutant *, uint32_t) = {
        change_id,        change_id,          change_id,        change_id,
        change_id,        change_literal,     change_literal,   change_opcode,
        change_opcode,    change_length,      copy_instruction, copy_instruction,
        move_instruction, remove_instruction, change_options,   change_options,
    };
    static Mutant mutant;
    Mutant *m = &mutant;
    m->rng.state = seed;
    m->capacity = max_size / 4 < MAX_WORDS ? max_size / 4 : MAX_WORDS;
    m->count = size / 4;
    if (m->count > m->capacity || !below(m, 16))
        return LLVMFuzzerMutate(data, size, max_size);
    memcpy(m->words, data, m->count * 4);
    if (!find_instructions(m))
        return LLVMFuzzerMutate(data, size, max_size);
    do
        mutations[below(m, sizeof mutations / sizeof *mutations)](m, below(m, m->instructions));
    while (!below(m, 3) && find_instructions(m));
    memcpy(data, m->words, m->count * 4);
    return m->count * 4;
}
