#include "tests/mutants/mutate.h"

#include "ir/read.h"

enum { TRIES = 200, NEARBY = 12, BOUND_WORD = 3 };

typedef enum WordKind { WORD_FIXED, WORD_ID, WORD_RESULT, WORD_LITERAL } WordKind;

typedef struct Instruction {
    uint32_t start;
    uint32_t length;
    uint32_t op;
    uint32_t type;
    uint32_t result;
} Instruction;

struct Original {
    const uint32_t *words;
    uint32_t word_count;
    uint8_t *kinds; /* of each word */
    Instruction *instructions;
    int count;
    int *definitions; /* by id */
    int *op_counts;

    uint32_t *mutant;
    uint32_t mutant_count;
    Rng *rng;
};

/* By its place in the words: the reader has moved the ids of a switch and of an entry point. */
static WordKind kind_of_arg(const Inst *inst, uint32_t index)
{
    const OpInfo *info = &grammar_ops[inst->op];
    if (inst->op == SpvOpSwitch && index >= 2) {
        uint32_t step = (inst->count - 2U) / (inst->id_end - 2U);
        return (index - 1) % step ? WORD_LITERAL : WORD_ID;
    }
    if (inst->op == SpvOpEntryPoint && index >= 2)
        return index >= inst->count - (inst->id_end - 2U) ? WORD_ID : WORD_FIXED;
    if (index < inst->id_end && !(index < 16 && inst->holes >> index & 1))
        return WORD_ID;
    return index >= info->fixed && strchr(info->tail, 's') ? WORD_FIXED : WORD_LITERAL;
}

static void note_instruction(Original *o, const Inst *inst, uint32_t start)
{
    Instruction *next = &o->instructions[o->count];
    *next = (Instruction){.start = start,
                          .length = o->words[start] >> SpvWordCountShift,
                          .op = o->words[start] & SpvOpCodeMask};
    uint32_t at = start + 1;
    if (grammar_ops[next->op].flags & OP_HAS_TYPE) {
        o->kinds[at] = WORD_ID;
        next->type = o->words[at++];
    }
    if (grammar_ops[next->op].flags & OP_HAS_RESULT) {
        o->kinds[at] = WORD_RESULT;
        next->result = o->words[at++];
    }
    for (uint32_t i = 0; i < inst->count; i++)
        o->kinds[at + i] = kind_of_arg(inst, i);
    o->op_counts[next->op]++;
    o->definitions[next->result] = o->count++;
}

static bool note_instructions(Original *o, TestBytes code)
{
    static Failure failure;
    static Arena arena = {.failure = &failure}, temp = {.failure = &failure};
    if (setjmp(failure.jump))
        return false;
    Module m;
    module_read_unreviewed(&m, &arena, &temp, code.data, code.size);
    if (m.swapped || module_may_have(&m, SpvOpGroupMemberDecorate))
        return false;
    for (uint32_t start = HEADER_WORDS, id = FIRST_INSTRUCTION; id < m.read_count; id++) {
        note_instruction(o, inst_at(&m, id), start);
        start += o->words[start] >> SpvWordCountShift;
    }
    return true;
}

Original *original_parse(TestBytes code)
{
    Original *o = test_alloc(sizeof *o);
    o->words = (const uint32_t *)code.data;
    o->word_count = code.size / sizeof(uint32_t);
    o->kinds = test_alloc(o->word_count);
    o->instructions = test_alloc(o->word_count * sizeof(Instruction));
    o->definitions = test_alloc(o->words[BOUND_WORD] * sizeof(int));
    o->op_counts = test_alloc((SpvOpCodeMask + 1) * sizeof(int));
    o->mutant = test_alloc(2 * code.size);
    return note_instructions(o, code) ? o : NULL;
}

static const Instruction *any_instruction(Original *o)
{
    return &o->instructions[rng_below(o->rng, o->count)];
}

/* Half of the time each opcode is as likely as any other, or loads would get most edits. */
static const Instruction *pick(Original *o)
{
    bool by_opcode = rng_one_in(o->rng, 2);
    const Instruction *inst = any_instruction(o);
    while (by_opcode && !rng_one_in(o->rng, o->op_counts[inst->op]))
        inst = any_instruction(o);
    return inst;
}

static const Instruction *near(Original *o, const Instruction *inst)
{
    int index = (int)(inst - o->instructions) + rng_below(o->rng, 2 * NEARBY + 1) - NEARBY;
    return index >= 0 && index < o->count ? &o->instructions[index] : inst;
}

/* The offset of one of its words of that kind, or 0. */
static uint32_t pick_word(Original *o, const Instruction *inst, WordKind kind)
{
    uint32_t chosen = 0;
    int seen = 0;
    for (uint32_t at = inst->start; at < inst->start + inst->length; at++)
        if (o->kinds[at] == kind && rng_one_in(o->rng, ++seen))
            chosen = at;
    return chosen;
}

static bool set_word(Original *o, uint32_t at, uint32_t word)
{
    if (!at || o->mutant[at] == word)
        return false;
    o->mutant[at] = word;
    return true;
}

static void remove_words(Original *o, uint32_t at, uint32_t count)
{
    o->mutant_count -= count;
    memmove(o->mutant + at, o->mutant + at + count, (o->mutant_count - at) * sizeof(uint32_t));
}

static void insert_words(Original *o, uint32_t at, const uint32_t *words, uint32_t count)
{
    memmove(o->mutant + at + count, o->mutant + at, (o->mutant_count - at) * sizeof(uint32_t));
    memcpy(o->mutant + at, words, count * sizeof(uint32_t));
    o->mutant_count += count;
}

static bool use_any_id(Original *o)
{
    uint32_t at = pick_word(o, pick(o), WORD_ID);
    uint32_t id = any_instruction(o)->result;
    return id && set_word(o, at, id);
}

/* A label for a label, a type for a type, a value for a value: what a compiler would mix up. */
static bool use_like_id(Original *o)
{
    const Instruction *user = pick(o);
    uint32_t at = pick_word(o, user, WORD_ID);
    if (!at)
        return false;
    const Instruction *old = &o->instructions[o->definitions[o->words[at]]];
    bool same_type = rng_one_in(o->rng, 2);
    for (int i = 0; i < TRIES; i++) {
        const Instruction *other = i % 2 ? near(o, old) : any_instruction(o);
        bool alike = same_type ? other->type == old->type : !other->type == !old->type;
        if (other->result && other != old && alike && (other < user || old > user) &&
            (other->op == SpvOpLabel) == (old->op == SpvOpLabel))
            return set_word(o, at, other->result);
    }
    return false;
}

static bool change_literal(Original *o)
{
    uint32_t at = pick_word(o, pick(o), WORD_LITERAL);
    uint32_t old = o->words[at];
    uint32_t small = rng_below(o->rng, 48);
    const uint32_t choices[] = {old + 1, old - 1, old ^ 1U << small % 8, small % 5, small};
    return set_word(o, at, choices[rng_below(o->rng, TEST_COUNT(choices))]);
}

static bool change_opcode(Original *o)
{
    const Instruction *inst = pick(o);
    const Instruction *other = pick(o);
    uint32_t op = (inst->op + rng_below(o->rng, 9) - 4) & SpvOpCodeMask;
    if (other->length == inst->length && !other->type == !inst->type)
        op = other->op;
    return set_word(o, inst->start, inst->length << SpvWordCountShift | op);
}

static bool change_length(Original *o)
{
    const Instruction *inst = pick(o);
    uint32_t end = inst->start + inst->length;
    bool grows = inst->length == 1 || rng_one_in(o->rng, 2);
    if (grows)
        insert_words(o, end, &o->words[end - 1], 1);
    else
        remove_words(o, end - 1, 1);
    return set_word(o, inst->start, (inst->length + 2 * grows - 1) << SpvWordCountShift | inst->op);
}

static bool drop_if(Original *o, const Instruction *inst, bool wanted)
{
    if (wanted)
        remove_words(o, inst->start, inst->length);
    return wanted;
}

static bool drop_instruction(Original *o)
{
    return drop_if(o, pick(o), true);
}

static bool drop_decoration(Original *o)
{
    const Instruction *inst = any_instruction(o);
    return drop_if(o, inst, inst->op == SpvOpDecorate || inst->op == SpvOpMemberDecorate);
}

static bool drop_declaration(Original *o)
{
    const Instruction *inst = pick(o);
    return drop_if(o, inst,
                   inst->op == SpvOpCapability || inst->op == SpvOpExtension ||
                       inst->op == SpvOpExecutionMode);
}

static bool duplicate(Original *o)
{
    const Instruction *inst = pick(o);
    uint32_t result = pick_word(o, inst, WORD_RESULT);
    insert_words(o, inst->start, o->words + inst->start, inst->length);
    if (result)
        o->mutant[result] = o->mutant[BOUND_WORD]++;
    return true;
}

static bool move(Original *o)
{
    const Instruction *inst = pick(o);
    const Instruction *place = rng_one_in(o->rng, 4) ? any_instruction(o) : near(o, inst);
    if (place == inst || place == inst + 1)
        return false;
    remove_words(o, inst->start, inst->length);
    insert_words(o, place->start - (place > inst ? inst->length : 0), o->words + inst->start,
                 inst->length);
    return true;
}

static bool change_version(Original *o)
{
    return set_word(o, 1, 0x10000 | rng_below(o->rng, NEWEST_MINOR_VERSION + 1) << 8);
}

static const struct {
    const char *name;
    bool (*apply)(Original *o); /* changes nothing if it gives false */
} edits[EDIT_KINDS] = {
    {"any id for an id", use_any_id},
    {"a like id for an id", use_like_id},
    {"another literal", change_literal},
    {"another opcode", change_opcode},
    {"an operand more or less", change_length},
    {"instruction dropped", drop_instruction},
    {"decoration dropped", drop_decoration},
    {"capability, extension or mode dropped", drop_declaration},
    {"instruction duplicated", duplicate},
    {"instruction moved", move},
    {"another version", change_version},
};

const char *edit_name(int kind)
{
    return edits[kind].name;
}

TestBytes mutate(Original *o, int kind, Rng *rng)
{
    o->rng = rng;
    o->mutant_count = o->word_count;
    memcpy(o->mutant, o->words, o->word_count * sizeof(uint32_t));
    for (int i = 0; i < TRIES; i++)
        if (edits[kind].apply(o))
            return (TestBytes){(char *)o->mutant, o->mutant_count * sizeof(uint32_t)};
    return (TestBytes){0};
}
