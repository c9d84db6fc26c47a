#include "ir/packed.h"

static bool is_member(const Module *m, Id id)
{
    return op_of(m, id) == SpvOpFunction ||
           (op_of(m, id) != SpvOpNop && m->insts[id].owner != SECTION_GLOBALS);
}

Packed module_pack(Module *m)
{
    uint32_t words = 0;
    for (Id id = FIRST_INSTRUCTION; id < m->count; id++)
        words += m->insts[id].count;
    Packed packed = {list_with_room(m->arena, m->count), list_with_room(m->arena, words),
                     list_with_room(m->arena, words)};
    for (Id id = FIRST_INSTRUCTION; id < m->count; id++) {
        if (!is_member(m, id))
            continue;
        Inst *inst = inst_at(m, id);
        uint32_t *args = packed.words.items + packed.words.count;
        packed.members.items[packed.members.count++] = id;
        for (uint32_t i = 0; i < inst->count; i++) {
            args[i] = inst->args[i];
            packed.id_words.items[packed.id_words.count] = packed.words.count++;
            packed.id_words.count += arg_is_id(inst, i);
        }
        inst->args = args;
    }
    return packed;
}

static void number_members(Copy *copy, const List *members)
{
    Id next = copy->m->count;
    for (uint32_t i = 0; i < members->count; i++)
        if (!copy->ids[members->items[i]])
            copy->ids[members->items[i]] = next++;
    inst_reserve_many(copy->m, next - copy->m->count);
    copy->sources = *members;
}

static uint32_t *copy_words(const Copy *copy, const Packed *packed)
{
    uint32_t *words = memcpy(ARENA_ARRAY(copy->m->arena, uint32_t, packed->words.count),
                             packed->words.items, packed->words.count * sizeof *words);
    const Id *ids = copy->ids;
    const uint32_t *place = packed->id_words.items;
    for (const uint32_t *end = place + packed->id_words.count; place < end; place++)
        words[*place] = ids[words[*place]];
    return words;
}

static void copy_records(const Copy *copy, const Packed *packed, uint32_t *words)
{
    Module *m = copy->m;
    const Module *source = copy->source;
    const Id *ids = copy->ids;
    for (uint32_t i = 0; i < packed->members.count; i++) {
        Id id = packed->members.items[i];
        Id result = ids[id];
        Inst inst = source->insts[id];
        inst.args = words + (inst.args - packed->words.items);
        inst.type = ids[inst.type];
        inst.owner = ids[inst.owner];
        inst.next = ids[inst.next];
        inst.prev = ids[inst.prev];
        m->insts[result] = inst;
        m->traits[result] = source->traits[id];
        m->settled[result] = source->settled[id];
        m->decorations[result] = ids[source->decorations[id]];
        module_note_op(m, inst.op);
    }
}

Function *copy_packed(Copy *copy, const Packed *packed)
{
    Module *m = copy->m;
    const Module *source = copy->source;
    Id *ids = copy->ids;
    ids[SECTION_GLOBALS] = SECTION_GLOBALS;
    number_members(copy, &packed->members);
    copy_records(copy, packed, copy_words(copy, packed));
    FOR_RING (note, source, SECTION_ANNOTATIONS)
        ring_append(m, SECTION_ANNOTATIONS, ids[note]);
    for (uint32_t i = 0; source->lines && i < packed->members.count; i++)
        m->lines[ids[packed->members.items[i]]] = ids[source->lines[packed->members.items[i]]];

    const Function *original = source->functions;
    Function *function = &m->functions[m->function_count];
    *function = (Function){ids[original->id], ids[original->end],
                           .labels = list_with_room(m->arena, original->labels.count)};
    m->position[function->id] = m->function_count++;
    for (uint32_t i = 0; i < original->labels.count; i++)
        list_push(m->arena, &function->labels, ids[original->labels.items[i]]);
    if (has_debug_info(m)) {
        for (uint32_t i = 0; i < packed->members.count; i++)
            copy_site(copy, packed->members.items[i]);
        copy_debug_events(copy, original);
    }
    return function;
}
