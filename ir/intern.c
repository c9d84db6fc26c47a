#include "ir/intern.h"

#include "ir/traits.h"

enum { LEAST_SIZE = 256, MOST_FIRST_SIZE = 2048 };

/* The slot of a match, or the empty one where it belongs. Removed globals match nothing. */
static inline Id *find_slot(const Module *m, SpvOp op, Id type, Args args)
{
    const InternTable *table = &m->interned;
    uint32_t index = hash_instruction(op, type, args) & table->mask;
    while (table->slots[index] && !inst_matches(inst_at(m, table->slots[index]), op, type, args)) {
        module_spend(m, 1 + args.count, "constants with the same hash");
        index = (index + 1) & table->mask;
    }
    return &table->slots[index];
}

static inline Id *slot_of(const Module *m, Id id)
{
    const Inst *inst = inst_at(m, id);
    return find_slot(m, inst->op, inst->type, args_from(inst, 0));
}

static void allocate(Module *m, uint32_t size)
{
    m->interned = (InternTable){.slots = ARENA_ZEROED(m->arena, Id, size), .mask = size - 1};
}

static void enlarge(Module *m)
{
    InternTable old = m->interned;
    allocate(m, (old.mask + 1) * 4);
    for (uint32_t i = 0; i <= old.mask; i++) {
        if (op_of(m, old.slots[i]) != SpvOpNop) {
            *slot_of(m, old.slots[i]) = old.slots[i];
            m->interned.count++;
        }
    }
}

static inline void fill_slot(Module *m, Id *slot, Id id)
{
    *slot = id;
    if (++m->interned.count * 2 > m->interned.mask)
        enlarge(m);
}

void intern_start(Module *m)
{
    uint32_t size = LEAST_SIZE;
    while (size < m->count / 2 && size < MOST_FIRST_SIZE)
        size *= 2;
    allocate(m, size);
}

Id intern_instruction(Module *m, Id id)
{
    Id *slot = slot_of(m, id);
    if (*slot)
        return *slot;
    fill_slot(m, slot, id);
    return id;
}

void intern_types(Module *m, SpvOp op)
{
    FOR_RING (id, m, SECTION_GLOBALS)
        if (op_of(m, id) == op)
            intern_instruction(m, id);
}

Id intern(Module *m, SpvOp op, Id type, Args args)
{
    Id *slot = find_slot(m, op, type, args);
    if (*slot)
        return *slot;
    Id id = inst_emit(m, SECTION_GLOBALS, op, type, args);
    traits_inherit(m, id);
    fill_slot(m, slot, id);
    return id;
}

Id intern_find(const Module *m, SpvOp op, Id type, Args args)
{
    return *find_slot(m, op, type, args);
}
