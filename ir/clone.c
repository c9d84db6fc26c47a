#include "ir/clone.h"

#include "ir/cfg.h"
#include "ir/debug.h"

#define DUPLICATE(arena, items, count)                                                             \
    memcpy(arena_alloc(arena, sizeof *(items) * (count)), items, sizeof *(items) * (count))
#define COPY_TABLE(m, source, table)                                                               \
    memcpy((m)->table, (source)->table, sizeof *(source)->table *(source)->count)

/* Most args lie among the words that were read, and have moved with them. */
static void clone_args(Module *m, const Module *source, uint32_t *no_args)
{
    uintptr_t words = (uintptr_t)source->words;
    size_t size = source->word_count * sizeof(uint32_t);
    uint32_t *moved = m->words = DUPLICATE(m->arena, source->words, source->word_count);
    for (Inst *inst = m->insts, *end = inst + m->count; inst < end; inst++) {
        size_t offset = (uintptr_t)inst->args - words;
        if (offset < size)
            inst->args = moved + offset / sizeof(uint32_t);
        else
            inst->args = inst->count ? DUPLICATE(m->arena, inst->args, inst->count) : no_args;
    }
}

static Cfg *clone_cfg(Arena *arena, const Cfg *source)
{
    Cfg *cfg = DUPLICATE(arena, source, 1);
    cfg->blocks = memcpy(ARENA_ARRAY(arena, Block, cfg->block_capacity), source->blocks,
                         cfg->count * sizeof(Block));
    cfg->edges = DUPLICATE(arena, source->edges, cfg->edge_capacity);
    for (Block *block = cfg->blocks; block < cfg->blocks + cfg->count; block++) {
        block->preds = cfg->edges + (block->preds - source->edges);
        block->succs = cfg->edges + (block->succs - source->edges);
    }
    return cfg;
}

static void clone_functions(Module *m, const Module *source)
{
    m->functions = ARENA_ARRAY(m->arena, Function, source->function_count);
    m->function_capacity = 0;
    for (uint32_t i = 0; i < source->function_count; i++) {
        const Function *original = &source->functions[i];
        Function *function = &m->functions[i];
        *function = (Function){.id = original->id, .end = original->end};
        if (op_of(m, function->id) != SpvOpFunction)
            continue;
        uint32_t count = original->labels.count;
        function->labels = (List){DUPLICATE(m->arena, original->labels.items, count), count, count};
        function->cfg_current = original->cfg_current;
        function->cfg = original->cfg_current ? clone_cfg(m->arena, original->cfg) : NULL;
    }
}

void module_clone(Module *m, const Module *source, Arena *arena, Arena *temp)
{
    *m = *source;
    m->arena = arena;
    m->temp = temp;
    m->sites = NULL;
    m->inlined_frames = NULL;
    m->inlined_frame_room = 0;
    module_allocate(m, arena->is_for_keeping ? source->count : source->read_count);
    COPY_TABLE(m, source, insts);
    COPY_TABLE(m, source, forward);
    COPY_TABLE(m, source, traits);
    COPY_TABLE(m, source, decorations);
    COPY_TABLE(m, source, position);
    COPY_TABLE(m, source, settled);
    if (source->lines)
        COPY_TABLE(m, source, lines);
    if (arena->is_for_keeping)
        m->source_ids = DUPLICATE(arena, source->source_ids, source->read_count);
    m->work_left = DUPLICATE(arena, source->work_left, 1);
    m->interned = (InternTable){0};
    clone_args(m, source, DUPLICATE(arena, source->insts[0].args, NO_ARGS_ROOM));
    clone_functions(m, source);
}

void module_clone_debug_info(Module *m, const Module *source)
{
    module_add_debug_info(m, source->debug_input);
    COPY_TABLE(m, source, sites);
    for (Id id = 0; id < m->count; id++) {
        FOR_EVENTS (event, debug_events_take(m, id)) {
            DebugEvent *copy = DUPLICATE(m->arena, event, 1);
            debug_events_append(m, id, copy->next = copy);
        }
    }
}
