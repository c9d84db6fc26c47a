#include "passes/liveness.h"

#include "passes/effects.h"
#include "passes/memory.h"

typedef struct Marker {
    Module *m;
    bool whole_module;
    bool drops_shared; /* what is written to shared memory counts only if it is read */
    List work;
    /* The stores that become live with a variable. Links are even, so its chain fits in its
     * scratch entry beside the mark. */
    Chains stores;
} Marker;

static inline void mark(Marker *marker, Id id)
{
    Module *m = marker->m;
    if (!is_live(m, id)) {
        m->scratch[id] |= 1;
        list_push(m->temp, &marker->work, id);
    }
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

static void trace_block(Marker *marker, Id label)
{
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

static void scan_store(Marker *marker, Id store)
{
    Module *m = marker->m;
    Access access = access_of(m, store);
    if (is_hidden(marker, store, access) && !is_live(m, access.variable))
        chain_push(m->temp, &marker->stores, &m->scratch[access.variable], store);
    else
        mark(marker, store);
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

static void scan_load(Marker *marker, const Block *block, Id load)
{
    Module *m = marker->m;
    if (!load_has_effect(m, block, load))
        return;
    /* Of a wait on shared memory the loop has to stay, and it needs the load if it tests it. */
    if (marker->drops_shared && access_of(m, load).memory == MEMORY_SHARED)
        mark_header(marker, cfg_around(m, block->label), block->loop);
    else
        mark(marker, load);
}

static void scan_block(Marker *marker, const Block *block)
{
    Module *m = marker->m;
    FOR_RING (id, m, block->label) {
        const Inst *inst = inst_at(m, id);
        OpKind kind = grammar_ops[inst->op].kind;
        if (kind == KIND_PURE)
            continue;
        if (inst->op == SpvOpStore)
            scan_store(marker, id);
        else if (inst->op == SpvOpLoad)
            scan_load(marker, block, id);
        else if (kind == KIND_TERMINATOR ? !marker->whole_module || !targets_of(inst).count
                                         : effect_of(m, id) == KIND_OPAQUE)
            mark(marker, id);
    }
}

static void scan_function(Marker *marker, Function *function)
{
    Module *m = marker->m;
    const Cfg *cfg = cfg_of(m, function);
    for (uint32_t b = 0; b < cfg->count; b++) {
        const Block *block = &cfg->blocks[b];
        scan_block(marker, block);
        /* Skipping a loop that never ends would run into its unreachable merge block. */
        if (is_loop_header(block) && !cfg->blocks[block->merge].reachable)
            mark_header(marker, cfg, b);
    }
    mark_plain_branches(marker, cfg, 0, cfg->count);
    FOR_RING (parameter, m, function->id)
        mark(marker, parameter);
}

/* What a control flow instruction needs besides its operands. */
static void trace_control(Marker *marker, Id id)
{
    Module *m = marker->m;
    const Inst *inst = inst_at(m, id);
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
        /* The blocks that a removed phi names have no place in the CFG. */
        if (!is_present(m, id))
            module_reject(m, id, OUT_OF_REACH);
        for (uint32_t i = 1; i < inst->count; i += 2)
            mark(marker, terminator_of(m, operand(m, id, i)));
        break;
    case SpvOpFunction:
        scan_function(marker, function_of(m, id));
        break;
    default:
        break;
    }
}

/* Inlined into drain(), which spares each live instruction a call. */
__attribute__((always_inline)) static inline void trace(Marker *marker, Id id)
{
    Module *m = marker->m;
    Inst *inst = inst_at(m, id);
    if (inst->op == SpvOpLabel)
        return; /* being a branch's target does not make a block matter */
    FOR_ID_ARGS (arg, inst) {
        *arg = resolve(m, *arg);
        if (marker->whole_module || !is_global(m, *arg))
            mark(marker, *arg);
    }
    if (inst->op == SpvOpVariable)
        FOR_CHAIN (store, &marker->stores, m->scratch[id] & ~1U)
            mark(marker, store);
    if (!marker->whole_module)
        return;
    if (inst->type)
        mark(marker, inst->type);
    if (grammar_ops[inst->op].kind < KIND_PURE)
        trace_control(marker, id);
    /* A label's second bit says that its block holds something live. */
    if (!(m->scratch[inst->owner] & 2) && is_in_block(m, id)) {
        m->scratch[inst->owner] |= 2;
        trace_block(marker, inst->owner);
    }
}

static void drain(Marker *marker)
{
    while (marker->work.count)
        trace(marker, list_pop(&marker->work));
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

void mark_live_module(Module *m, bool for_driver)
{
    Marker marker = {.m = m, .whole_module = true, .drops_shared = !for_driver};
    FOR_RING (id, m, SECTION_ENTRIES)
        mark(&marker, op_of(m, id) == SpvOpEntryPoint ? operand(m, id, 1) : id);
    FOR_RING (id, m, SECTION_DEBUG)
        if (op_of(m, id) == SpvOpSource)
            mark(&marker, id);
    FOR_RING (id, m, SECTION_ANNOTATIONS)
        FOR_ID_ARGS (arg, inst_at(m, id))
            if (arg != m->insts[id].args) /* a decoration needs its operands, but not its target */
                mark(&marker, resolve(m, *arg));
    FOR_RING (id, m, SECTION_GLOBALS)
        if (is_exposed(m, id))
            mark(&marker, id);
    drain(&marker);
}

void mark_live_values(Module *m, Function *function)
{
    Marker marker = {.m = m};
    const Cfg *cfg = cfg_of(m, function);
    for (uint32_t b = 0; b < cfg->count; b++) {
        scan_block(&marker, &cfg->blocks[b]);
        mark(&marker, block_end(m, cfg->blocks[b].label));
    }
    drain(&marker);
}
