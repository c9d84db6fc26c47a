#include "ir/copy.h"

#include "ir/decorations.h"

/* The id that the copy of `id` has or will have. It is an OpNop until it is copied. */
static inline Id copy_id(Copy *copy, Id id)
{
    if (!copy->ids[id]) {
        copy->ids[id] = inst_reserve(copy->m);
        list_push(copy->m->arena, &copy->sources, id);
    }
    return copy->ids[id];
}

static Id copy_record(Copy *copy, Id id, Id head)
{
    Module *m = copy->m;
    const Inst *source = inst_at(copy->source, id);
    Id result = copy_id(copy, id);
    Inst *inst = inst_at(m, result);
    *inst = *source;
    module_note_op(m, source->op);
    inst->next = inst->prev = result;
    inst->owner = 0;
    inst->type = source->type ? copy_id(copy, source->type) : 0;
    inst->args = ARENA_ARRAY(m->arena, uint32_t, source->count);
    for (uint32_t i = 0; i < source->count; i++)
        inst->args[i] = source->args[i];
    FOR_ID_ARGS (arg, inst)
        *arg = copy_id(copy, *arg);
    m->traits[result] = copy->source->traits[id];
    if (head)
        ring_append(m, head, result);
    return result;
}

Id copy_instruction(Copy *copy, Id id, Id head)
{
    Module *m = copy->m;
    const Module *source = copy->source;
    Id result = copy_record(copy, id, head);
    Id *link = &m->decorations[result];
    FOR_DECORATIONS (note, source, id) {
        *link = copy_record(copy, note, SECTION_ANNOTATIONS);
        link = &m->decorations[*link];
    }
    Id line = source->lines ? source->lines[id] : 0;
    if (line)
        m->lines[result] = copy->ids[line] ? copy->ids[line] : copy_record(copy, line, 0);
    return result;
}

static void copy_ring(Copy *copy, Id source_head, Id head)
{
    FOR_RING (id, copy->source, source_head)
        copy_instruction(copy, id, head);
}

Copy copy_start(Module *m, const Module *source, Arena *arena, Arena *temp)
{
    module_init(m, arena, temp, source->count, source->lines != NULL);
    module_allow_work(m, source->word_count);
    memcpy(m->header, source->header, sizeof m->header);
    m->swapped = source->swapped;
    m->features = source->features;
    m->functions = ARENA_ARRAY(arena, Function, source->function_count);

    Copy copy = {.m = m, .source = source, .ids = ARENA_ZEROED(arena, Id, source->count)};
    copy_ring(&copy, SECTION_PREAMBLE, SECTION_PREAMBLE);
    copy_ring(&copy, SECTION_GLOBALS, SECTION_GLOBALS);
    copy_ring(&copy, SECTION_ENTRIES, SECTION_ENTRIES);
    m->glsl_import = copy.ids[source->glsl_import];
    return copy;
}

Function *copy_function(Copy *copy, const Function *source)
{
    Module *m = copy->m;
    Function *function = &m->functions[m->function_count];
    *function = (Function){.id = copy_instruction(copy, source->id, 0),
                           .end = copy_instruction(copy, source->end, 0)};
    m->position[function->id] = m->function_count++;
    m->insts[function->id].owner = SECTION_GLOBALS;
    m->insts[function->end].owner = function->id;
    copy_ring(copy, source->id, function->id);
    return function;
}

Id copy_label(Copy *copy, Function *function, Id label)
{
    Id result = copy_instruction(copy, label, 0);
    copy->m->insts[result].owner = function->id;
    list_push(copy->m->arena, &function->labels, result);
    return result;
}

void copy_finish(Copy *copy)
{
    Module *m = copy->m;
    const Module *source = copy->source;
    FOR_RING (id, source, SECTION_DEBUG) {
        const Inst *inst = inst_at(source, id);
        if ((inst->op != SpvOpName && inst->op != SpvOpMemberName) || copy->ids[inst->args[0]])
            copy_record(copy, id, SECTION_DEBUG);
    }
    uint32_t *source_ids = ARENA_ZEROED(m->arena, uint32_t, m->count);
    for (uint32_t i = 0; i < copy->sources.count; i++) {
        Id id = copy->sources.items[i];
        source_ids[copy->ids[id]] = id < source->read_count ? source->source_ids[id] : 0;
    }
    m->source_ids = source_ids;
    m->read_count = m->count;
}
