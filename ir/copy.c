#include "ir/copy.h"

#include "ir/decorations.h"

/* Out of line, since most operands have been met before. */
__attribute__((noinline)) static Id first_mention(Copy *copy, Id id)
{
    return copy_id(copy, resolve(copy->source, id));
}

static inline Id mention(Copy *copy, const Id *ids, Id id)
{
    return ids[id] ? ids[id] : first_mention(copy, id);
}

static inline Id copy_record(Copy *copy, Id id, Id head)
{
    Module *m = copy->m;
    const Id *ids = copy->ids;
    Inst inst = copy->source->insts[id];
    Id result = copy_id(copy, id);
    uint32_t *args = ARENA_ARRAY(m->arena, uint32_t, inst.count);
    uint32_t i = 0;
    for (uint32_t holes = inst.holes; i < inst.id_end; i++, holes >>= 1)
        args[i] = holes & 1 ? inst.args[i] : mention(copy, ids, inst.args[i]);
    for (; i < inst.count; i++)
        args[i] = inst.args[i];
    inst.args = args;
    inst.type = inst.type ? mention(copy, ids, inst.type) : 0;
    inst.next = inst.prev = result;
    inst.owner = 0;
    m->insts[result] = inst;
    module_note_op(m, inst.op);
    m->traits[result] = copy->source->traits[id];
    m->settled[result] = copy->source->settled[id];
    if (head)
        ring_append(m, head, result);
    return result;
}

static DebugFrame *copy_frame(Copy *copy, const DebugFrame *frame)
{
    if (!frame)
        return NULL;
    if (!copy->frames)
        copy->frames = ARENA_ZEROED(copy->m->arena, DebugFrame *, copy->source->frame_count);
    if (!copy->frames[frame->index])
        copy->frames[frame->index] =
            debug_frame_create(copy->m, frame->line, frame->scope, copy_frame(copy, frame->caller));
    return copy->frames[frame->index];
}

static DebugLocation copy_location(Copy *copy, DebugLocation at)
{
    return (DebugLocation){at.line, at.scope, copy_frame(copy, at.frame)};
}

void copy_site(Copy *copy, Id id)
{
    Id result = copy->ids[id];
    copy->m->sites[result].at = copy_location(copy, copy->source->sites[id].at);
    FOR_DECLARATIONS (declaration, copy->source, id)
        debug_declare(copy->m, result, declaration->part, copy_location(copy, declaration->at));
}

/* A value adds no record to the copy, where a pass could see it. */
static bool find_copied_value(const void *context, Id id, DebugValue *value)
{
    const Copy *copy = context;
    const Module *source = copy->source;
    if (!is_global(source, id))
        *value = (DebugValue){.id = is_present(source, id) ? copy->ids[id] : 0};
    else if (source->words || id < source->read_count)
        *value = (DebugValue){source->words ? id : source->source_ids[id], .of_input = true};
    return value->id;
}

void copy_debug_events(Copy *copy, const Function *source)
{
    const Module *from = copy->source;
    DebugMap map = {from, copy->m, find_copied_value, copy};
    for (uint32_t i = 0; i < source->labels.count; i++) {
        Id label = source->labels.items[i];
        Id id = label;
        while (op_of(from, label) == SpvOpLabel && op_of(copy->m, copy->ids[id]) != SpvOpNop) {
            DebugEvent *events = debug_map_events(&map, from->sites[id].events);
            FOR_EVENTS (event, events)
                event->at = copy_location(copy, event->at);
            copy->m->sites[copy->ids[id]].events = events;
            if ((id = from->insts[id].next) == label)
                break;
        }
    }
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
    if (has_debug_info(source))
        copy_site(copy, id);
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

Copy copy_start_empty(Module *m, const Module *source, Id *ids, uint32_t function_count)
{
    module_allow_work(m,
                      source->debug_input ? source->debug_input->word_count : source->word_count);
    memcpy(m->header, source->header, sizeof m->header);
    m->swapped = source->swapped;
    m->features = source->features;
    if (has_debug_info(source))
        module_add_debug_info(m, source->debug_input);
    m->functions = ARENA_ARRAY(m->arena, Function, function_count);
    Copy copy = {.m = m, .source = source, .ids = ids};
    m->glsl_import = source->glsl_import ? copy_id(&copy, source->glsl_import) : 0;
    return copy;
}

Copy copy_start(Module *m, const Module *source, Arena *arena, Arena *temp)
{
    module_init(m, arena, temp, source->count, source->lines != NULL);
    Copy copy =
        copy_start_empty(m, source, ARENA_ZEROED(arena, Id, source->count), source->function_count);
    copy_ring(&copy, SECTION_PREAMBLE, SECTION_PREAMBLE);
    copy_ring(&copy, SECTION_GLOBALS, SECTION_GLOBALS);
    copy_ring(&copy, SECTION_ENTRIES, SECTION_ENTRIES);
    return copy;
}

void copy_mentioned_globals(Copy *copy)
{
    Module *m = copy->m;
    const Module *source = copy->source;
    for (uint32_t i = 0; i < copy->sources.count; i++) {
        Id id = copy->sources.items[i];
        Id section = source->insts[id].owner;
        if (section && is_global(source, id) && op_of(source, id) != SpvOpFunction &&
            op_of(m, copy->ids[id]) == SpvOpNop)
            copy_instruction(copy, id, section == SECTION_GLOBALS ? 0 : section);
    }
    uint32_t steps = 0;
    FOR_RING (id, source, SECTION_GLOBALS) {
        if (copy->ids[id])
            ring_append(m, SECTION_GLOBALS, copy->ids[id]);
        steps++;
    }
    module_spend(m, steps, "many globals");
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

Function *copy_whole_function(Copy *copy, const Function *source)
{
    Function *function = copy_function(copy, source);
    for (uint32_t i = 0; i < source->labels.count; i++) {
        Id label = source->labels.items[i];
        if (op_of(copy->source, label) == SpvOpLabel)
            copy_ring(copy, label, copy_label(copy, function, label));
    }
    if (has_debug_info(copy->source))
        copy_debug_events(copy, source);
    return function;
}

void copy_finish(Copy *copy)
{
    const Module *source = copy->source;
    FOR_RING (id, source, SECTION_DEBUG) {
        const Inst *inst = inst_at(source, id);
        if ((inst->op != SpvOpName && inst->op != SpvOpMemberName) || copy->ids[inst->args[0]])
            copy_record(copy, id, SECTION_DEBUG);
    }
    copy_note_origins(copy, source->source_ids);
}

void copy_note_origins(Copy *copy, const uint32_t *origins)
{
    Module *m = copy->m;
    uint32_t *source_ids = ARENA_ZEROED(m->arena, uint32_t, m->count);
    for (uint32_t i = 0; i < copy->sources.count; i++) {
        Id id = copy->sources.items[i];
        if (!origins)
            source_ids[copy->ids[id]] = id;
        else if (id < copy->source->read_count)
            source_ids[copy->ids[id]] = origins[id];
    }
    m->source_ids = source_ids;
    m->read_count = m->count;
}

void copy_adopt(Copy *copy, const Copy *part)
{
    for (uint32_t i = 0; i < part->sources.count; i++) {
        Id id = part->sources.items[i];
        Id origin = part->source->source_ids[id];
        if (origin && !copy->ids[origin])
            list_push(copy->m->arena, &copy->sources, origin);
        if (origin)
            copy->ids[origin] = part->ids[id];
    }
}
