/*
 * One walk from the last instruction to the first meets most users before their operands, so it
 * only has to set a bit for each. What is marked after the walk has passed it, as round a loop,
 * goes on a work list.
 */
#include "passes/liveness.h"

#include "passes/effects.h"
#include "passes/memory.h"

/* In the scratch table, beside LIVE. */
enum {
    PASSED = 1 << 1,     /* it was not live when the walk came by, and has not been traced */
    HOLDS_LIVE = 1 << 2, /* for a label */
    STORES_SHIFT = 2,    /* for a variable: the chain of stores that become live with it */
};

enum { FIRST_ROOM = 64 };

typedef struct Marker {
    Module *m;
    uint32_t *marks;
    bool whole_module;
    bool drops_shared; /* what is written to shared memory counts only if it is read */
    List work;
    List functions; /* live, and yet to be walked */
    List passed;
    Chains stores;
} Marker;

static inline void mark(Marker *marker, Id id)
{
    uint32_t before = marker->marks[id];
    marker->marks[id] = (before & ~PASSED) | LIVE;
    if (before & PASSED)
        list_push(marker->m->temp, &marker->work, id);
}

static void mark_terminator(Marker *marker, const Block *block)
{
    mark(marker, terminator_of(marker->m, block->label));
}

/* The branches of the blocks in [first, end) that lie in no construct of their own. */
static void mark_plain_branches(Marker *marker, const Cfg *cfg, uint32_t first, uint32_t end)
{
    for (uint32_t b = first; b < end;) {
        const Block *block = &cfg->blocks[b];
        if (block->merge == NO_BLOCK)
            mark_terminator(marker, block);
        b = block->merge == NO_BLOCK ? b + 1 : block->merge;
    }
}

static void mark_branches_to(Marker *marker, const Cfg *cfg, uint32_t b)
{
    for (uint32_t i = 0; i < cfg->blocks[b].pred_count; i++)
        mark_terminator(marker, &cfg->blocks[cfg->blocks[b].preds[i]]);
}

static void mark_header(Marker *marker, const Cfg *cfg, uint32_t header)
{
    if (header != NO_BLOCK)
        mark(marker, merge_of(marker->m, cfg->blocks[header].label));
}

/* A live construct needs its branch, its breaks and continues, and the construct around it. */
static void trace_construct(Marker *marker, Id label)
{
    const Cfg *cfg = cfg_around(marker->m, label);
    uint32_t b = marker->m->position[label];
    const Block *header = &cfg->blocks[b];
    mark_terminator(marker, header);
    mark_header(marker, cfg, header->parent);
    mark_plain_branches(marker, cfg, b + 1, header->merge);
    mark_branches_to(marker, cfg, header->merge);
    if (is_loop_header(header) && header->continue_target != b)
        mark_branches_to(marker, cfg, header->continue_target);
}

static inline void trace_block(Marker *marker, Id label)
{
    if (!marker->whole_module || (marker->marks[label] & HOLDS_LIVE))
        return;
    marker->marks[label] |= HOLDS_LIVE;
    const Cfg *cfg = cfg_around(marker->m, label);
    uint32_t b = marker->m->position[label];
    mark_header(marker, cfg, is_loop_header(&cfg->blocks[b]) ? b : cfg->blocks[b].parent);
}

/* Whether only a use of the variable itself can show what a store did. */
static bool is_hidden(const Marker *marker, Id store, Access access)
{
    const Module *m = marker->m;
    SpvStorageClass storage = access.variable ? variable_storage(m, access.variable) : 0;
    if (storage == SpvStorageClassWorkgroup)
        return marker->drops_shared && is_separate_shared(m, access.variable) &&
               !is_volatile_store(inst_at(m, store));
    return access.memory == MEMORY_OWN &&
           (storage == SpvStorageClassFunction ||
            (storage == SpvStorageClassPrivate && marker->whole_module));
}

/* A store to a hidden variable waits for that to become live. */
static bool store_has_effect(Marker *marker, Id store)
{
    Module *m = marker->m;
    if (type_storage(m, type_of(m, operand(m, store, 0))) == SpvStorageClassOutput)
        return true; /* the commonest */
    Access access = access_of(m, store);
    Id variable = access.variable;
    if (!is_hidden(marker, store, access) || is_live(m, variable))
        return true;
    uint32_t chain = marker->marks[variable] >> STORES_SHIFT;
    chain_push(m->temp, &marker->stores, &chain, store);
    marker->marks[variable] = chain << STORES_SHIFT | (marker->marks[variable] & PASSED);
    return false;
}

static bool load_has_effect(const Module *m, const Block *block, Id load)
{
    bool in_loop = block->loop != NO_BLOCK;
    if (!in_loop && !(m->features & FEATURE_VOLATILE))
        return !is_plain_access(inst_at(m, load));
    /* A loop may be there to wait until someone else changes the memory. */
    Access access = access_of(m, load);
    if (access.memory == MEMORY_UNKNOWN)
        return type_storage(m, type_of(m, operand(m, load, 0))) != SpvStorageClassFunction;
    if (access.memory == MEMORY_VOLATILE)
        return true;
    return in_loop && (access.memory == MEMORY_UNSTABLE ||
                       variable_storage(m, access.variable) == SpvStorageClassWorkgroup);
}

/* Of a wait on shared memory the loop has to stay, and it needs the load if it tests it. */
static bool load_stays(Marker *marker, const Block *block, Id load)
{
    Module *m = marker->m;
    if (!load_has_effect(m, block, load))
        return false;
    if (!marker->drops_shared || access_of(m, load).memory != MEMORY_SHARED)
        return true;
    mark_header(marker, cfg_around(m, block->label), block->loop);
    return false;
}

static bool has_effect(Marker *marker, const Block *block, Id id)
{
    Module *m = marker->m;
    const Inst *inst = inst_at(m, id);
    OpKind kind = grammar_ops[inst->op].kind;
    if (inst->op == SpvOpStore)
        return store_has_effect(marker, id);
    if (inst->op == SpvOpLoad)
        return load_stays(marker, block, id);
    if (kind == KIND_TERMINATOR)
        return !marker->whole_module || !targets_of(inst).count;
    return effect_of(m, id) == KIND_OPAQUE;
}

static inline bool needs_more_than_operands(SpvOp op)
{
    return (op >= SpvOpPhi && op <= SpvOpSwitch) || op == SpvOpVariable || op == SpvOpFunction;
}

static inline void mark_waiting_stores(Marker *marker, Id variable)
{
    FOR_CHAIN (store, &marker->stores, marker->marks[variable] >> STORES_SHIFT)
        mark(marker, store);
}

static void trace_special(Marker *marker, Id id)
{
    Module *m = marker->m;
    const Inst *inst = inst_at(m, id);
    if (inst->op == SpvOpVariable)
        mark_waiting_stores(marker, id);
    if (!marker->whole_module)
        return;
    switch (inst->op) {
    case SpvOpLoopMerge:
    case SpvOpSelectionMerge:
        trace_construct(marker, inst->owner);
        break;
    case SpvOpBranch:
    case SpvOpBranchConditional:
    case SpvOpSwitch:
        if (merge_of(m, inst->owner))
            mark(marker, inst->prev);
        break;
    case SpvOpPhi:
        for (uint32_t i = 1; i < inst->count; i += 2)
            mark(marker, terminator_of(m, operand(m, id, i)));
        break;
    case SpvOpFunction:
        list_push(m->temp, &marker->functions, id);
        break;
    default:
        break;
    }
}

/* Labels are never traced: being a branch's target does not make a block matter. */
static inline void trace(Marker *marker, Id id)
{
    Module *m = marker->m;
    const Inst *inst = inst_at(m, id);
    FOR_ID_ARGS (arg, inst) {
        if (m->forward[*arg])
            *arg = module_follow_forwarding(m, *arg);
        if (marker->whole_module || !is_global(m, *arg))
            mark(marker, *arg);
    }
    if (marker->whole_module)
        mark(marker, inst->type);
    if (needs_more_than_operands(inst->op))
        trace_special(marker, id);
}

static void drain(Marker *marker)
{
    while (marker->work.count) {
        Id id = list_pop(&marker->work);
        trace(marker, id);
        if (is_in_block(marker->m, id))
            trace_block(marker, marker->m->insts[id].owner);
    }
}

/* For an instruction that no walk comes by. */
static void mark_root(Marker *marker, Id id)
{
    marker->marks[id] |= PASSED;
    mark(marker, id);
}

/* As trace(), where the operands come earlier. One that does not is left to catch_up(). */
static inline void mark_ahead(const Module *m, uint32_t *marks, const Inst *inst)
{
    const Id *forward = m->forward;
    marks[inst->type] |= LIVE;
    FOR_ID_ARGS (arg, inst) {
        if (__builtin_expect(forward[*arg], 0))
            *arg = module_follow_forwarding(m, *arg);
        marks[*arg] |= LIVE;
    }
}

static inline void pass_by(Marker *marker, Id id)
{
    marker->marks[id] |= PASSED;
    marker->passed.items[marker->passed.count++] = id;
}

/* For forward pointers, and for input whose definitions do not dominate their uses. */
static void catch_up(Marker *marker, uint32_t first_passed)
{
    for (uint32_t i = first_passed; i < marker->passed.count; i++)
        if ((marker->marks[marker->passed.items[i]] & (PASSED | LIVE)) == (PASSED | LIVE))
            mark(marker, marker->passed.items[i]);
    drain(marker);
}

static void walk_block(Marker *marker, const Block *block)
{
    Module *m = marker->m;
    const Inst *insts = m->insts;
    uint32_t *marks = marker->marks;
    bool holds_live = false;
    for (Id label = block->label, id = insts[label].prev; id != label; id = insts[id].prev) {
        const Inst *inst = &insts[id];
        OpKind kind = grammar_ops[inst->op].kind;
        if (!(marks[id] & LIVE)) {
            if (kind == KIND_PURE || !has_effect(marker, block, id)) {
                pass_by(marker, id);
                continue;
            }
            marks[id] |= LIVE;
        }
        holds_live = true;
        if (marker->whole_module && kind != KIND_OPAQUE && !needs_more_than_operands(inst->op)) {
            mark_ahead(m, marks, inst);
        } else {
            trace(marker, id);
            drain(marker);
        }
    }
    if (holds_live)
        trace_block(marker, block->label);
    drain(marker);
}

static void walk_function(Marker *marker, Function *function)
{
    Module *m = marker->m;
    const Cfg *cfg = cfg_of(m, function);
    uint32_t first_passed = marker->passed.count;
    mark_plain_branches(marker, cfg, 0, cfg->count);
    FOR_RING (parameter, m, function->id)
        mark_root(marker, parameter);
    for (uint32_t b = cfg->count; b-- > 0;) {
        const Block *block = &cfg->blocks[b];
        /* Skipping a loop that never ends would run into its unreachable merge block. */
        if (is_loop_header(block) && !cfg->blocks[block->merge].reachable)
            mark_header(marker, cfg, b);
        walk_block(marker, block);
    }
    catch_up(marker, first_passed);
}

/* Workgroup blocks share their memory, so the initializer of one zeroes the others too. */
static bool initializes_aliases(const Module *m, Id variable)
{
    uint32_t initializer_at = op_of(m, variable) == SpvOpVariable ? 1 : 2;
    return m->insts[variable].count > initializer_at &&
           decoration_find(m, variable, SpvDecorationAliased);
}

static bool is_exposed(const Module *m, Id id)
{
    if (!is_variable(m, id))
        return has_trait(m, id, TRAIT_PINNED);
    SpvStorageClass storage = variable_storage(m, id);
    return storage == SpvStorageClassWorkgroup ? initializes_aliases(m, id)
                                               : storage != SpvStorageClassPrivate;
}

static void walk_globals(Marker *marker)
{
    Module *m = marker->m;
    uint32_t first_passed = marker->passed.count;
    for (Id id = m->insts[SECTION_GLOBALS].prev; id != SECTION_GLOBALS; id = m->insts[id].prev) {
        if (!(marker->marks[id] & LIVE) && !is_exposed(m, id)) {
            pass_by(marker, id);
            continue;
        }
        marker->marks[id] |= LIVE;
        mark_ahead(m, marker->marks, inst_at(m, id));
        mark_waiting_stores(marker, id);
    }
    catch_up(marker, first_passed);
}

/* A decoration needs its operands, but not its target. */
static void mark_decoration_operands(Marker *marker)
{
    Module *m = marker->m;
    if (!module_may_have(m, SpvOpDecorateId) && !module_may_have(m, SpvOpMemberDecorateIdEXT))
        return;
    FOR_RING (id, m, SECTION_ANNOTATIONS)
        FOR_ID_ARGS (arg, inst_at(m, id))
            if (arg != m->insts[id].args)
                mark(marker, resolve(m, *arg));
}

static Marker marker_create(Module *m, bool whole_module)
{
    return (Marker){.m = m,
                    .marks = m->scratch,
                    .whole_module = whole_module,
                    .work = list_with_room(m->temp, FIRST_ROOM),
                    .passed = list_with_room(m->temp, m->count),
                    .stores = {list_with_room(m->temp, FIRST_ROOM)}};
}

List mark_live_module(Module *m, bool for_driver)
{
    Marker marker = marker_create(m, true);
    marker.drops_shared = !for_driver;
    FOR_FUNCTIONS (function, m)
        marker.marks[function->id] = PASSED;
    FOR_RING (id, m, SECTION_ENTRIES) {
        if (op_of(m, id) == SpvOpEntryPoint)
            mark(&marker, operand(m, id, 1));
        else
            mark_root(&marker, id);
    }
    mark_decoration_operands(&marker);
    drain(&marker);
    while (marker.functions.count)
        walk_function(&marker, function_of(m, list_pop(&marker.functions)));
    walk_globals(&marker);
    return marker.passed;
}

List mark_live_values(Module *m, Function *function)
{
    Marker marker = marker_create(m, false);
    const Cfg *cfg = cfg_of(m, function);
    for (uint32_t b = cfg->count; b-- > 0;) {
        mark(&marker, block_end(m, cfg->blocks[b].label));
        walk_block(&marker, &cfg->blocks[b]);
    }
    return marker.passed;
}
