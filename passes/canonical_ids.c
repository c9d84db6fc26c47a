/*
 * An id's number is a hash of its instruction, or the next free one after that. A global stands for
 * its whole declaration there, so a type has the same number in nearly every module. A value stands
 * only for its opcode and type, or an edit would renumber all that depends on it.
 */
#include "passes/canonical_ids.h"

#include "passes/pass.h"

/* Nearly all numbers then fit in two bytes, and few collide. */
enum { GLOBAL_NUMBERS = 1 << 12, CODE_NUMBERS = 1 << 15 };

typedef struct Range {
    uint32_t first;
    uint32_t size; /* a power of two */
} Range;

typedef struct Numberer {
    Module *m;
    uint32_t *numbers; /* by id */
    uint32_t *hashes;  /* by id: what it stands for as an operand */
    uint32_t *skips;   /* by number: 0 if it is free, else how far on the next may be free */
    Range globals;
    Range code;
} Numberer;

static bool has_result(const Module *m, Id id)
{
    return info_of(m, id)->flags & OP_HAS_RESULT;
}

/* Takes the first free number from `wanted` on. Chains of taken ones are halved on the way. */
static uint32_t take_number(Numberer *n, Id id, uint32_t wanted)
{
    uint32_t *skips = n->skips;
    while (skips[wanted]) {
        skips[wanted] += skips[wanted + skips[wanted]];
        wanted += skips[wanted];
    }
    skips[wanted] = 1;
    return n->numbers[id] = wanted;
}

static uint32_t place_in(Range range, uint32_t hash)
{
    return range.first + (hash & (range.size - 1));
}

static uint32_t mix(uint32_t hash, uint32_t word)
{
    return hash_instruction(hash, word, NO_ARGS);
}

/* Of its opcode, its type and the args from `first` on. */
static uint32_t hash_content(const Numberer *n, Id id, uint32_t first)
{
    const Module *m = n->m;
    const Inst *inst = inst_at(m, id);
    uint32_t hash = mix(inst->op, n->hashes[inst->type]);
    for (uint32_t i = first; i < inst->count; i++)
        hash = mix(hash, arg_is_id(inst, i) ? n->hashes[operand(m, id, i)] : inst->args[i]);
    return hash;
}

/* Variables of one type, and structs of one shape, differ in these. */
static void hash_decorations(Numberer *n)
{
    const Module *m = n->m;
    FOR_RING (id, m, SECTION_ANNOTATIONS) {
        Id target = m->insts[id].args[0];
        if (m->insts[id].id_end == 1 && m->insts[target].owner == SECTION_GLOBALS)
            n->hashes[target] += hash_content(n, id, 1);
    }
}

static void number_globals(Numberer *n)
{
    const Module *m = n->m;
    for (Id section = SECTION_PREAMBLE; section <= SECTION_GLOBALS; section++) {
        FOR_RING (id, m, section) {
            if (!has_result(m, id))
                continue;
            n->hashes[id] = mix(n->hashes[id], hash_content(n, id, 0));
            take_number(n, id, place_in(n->globals, n->hashes[id]));
        }
    }
}

static void number_local(Numberer *n, Id id)
{
    const Module *m = n->m;
    if (!has_result(m, id))
        return;
    take_number(n, id, place_in(n->code, hash_content(n, id, 0)));
    n->hashes[id] = mix(op_of(m, id), n->hashes[type_of(m, id)]);
}

static void number_ring(Numberer *n, Id head)
{
    number_local(n, head);
    FOR_RING (id, n->m, head)
        number_local(n, id);
}

static void number_function(Numberer *n, const Function *function)
{
    number_ring(n, function->id);
    for (uint32_t i = 0; i < function->labels.count; i++)
        if (op_of(n->m, function->labels.items[i]) == SpvOpLabel)
            number_ring(n, function->labels.items[i]);
    number_ring(n, function->end);
}

/* Most modules have the least size, and only modules with the same ranges can share numbers. */
static Range range_for(uint32_t first, uint32_t least, uint32_t count)
{
    while (least < count)
        least *= 4;
    return (Range){first, least};
}

Binary write_with_canonical_ids(Module *m)
{
    uint32_t globals = 0, all = 0;
    for (Id id = FIRST_INSTRUCTION; id < m->count; id++) {
        bool counts = is_present(m, id) && has_result(m, id);
        all += counts;
        globals += counts && op_of(m, id) != SpvOpFunction && is_global(m, id);
    }
    Numberer n = {m, ARENA_ZEROED(m->temp, uint32_t, m->count),
                  ARENA_ZEROED(m->temp, uint32_t, m->count),
                  .globals = range_for(1, GLOBAL_NUMBERS, globals)};
    n.code = range_for(n.globals.size + 1, CODE_NUMBERS, all - globals);
    uint32_t limit = n.code.first + n.code.size + all + 1;
    if (limit > MAX_ID_BOUND)
        return module_write(m, WRITE_COMPACT_IDS);
    n.skips = ARENA_ZEROED(m->temp, uint32_t, limit);
    hash_decorations(&n);
    number_globals(&n);
    FOR_FUNCTIONS (function, m)
        number_function(&n, function);
    return module_write_numbered(m, n.numbers);
}
