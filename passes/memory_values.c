/*
 * eliminate-local-single-block, and the loads of the redundancy passes: reuses what was loaded or
 * stored, and removes stores that change nothing or that nothing reads.
 *
 * In the scratch table a pointer has its latest access, and an access has the time at which the
 * walk met it. In structured order every path from an access to a block that it dominates lies
 * between the two, except for the rest of a loop that the walk has entered since. So an access
 * holds if no write has a later time and the innermost loop was entered before it.
 */
#include "passes/debug_stores.h"
#include "passes/walk.h"

static bool still_holds(const Walk *w, Access access, Id earlier)
{
    if (access.memory == MEMORY_CONSTANT)
        return true;
    uint32_t time = w->m->scratch[earlier];
    uint32_t loop = w->cfg->blocks[w->block].loop;
    if (time <= w->clock.all_written || (loop != NO_BLOCK && time <= w->progress[loop].entered))
        return false;
    /* Bindings may overlap, so even a buffer that is only read is loaded again after a store. */
    return time >= (access.memory == MEMORY_OWN ? w->clock.variable_written[access.variable]
                                                : w->clock.shared_written);
}

static Id value_of_access(const Module *m, Id access)
{
    return op_of(m, access) == SpvOpStore ? operand(m, access, 1) : access;
}

static void remember(Walk *w, Id id)
{
    w->m->scratch[w->m->insts[id].args[0]] = id;
    w->m->scratch[id] = ++w->clock.now;
}

static bool is_read_only(Access access)
{
    return access.memory == MEMORY_CONSTANT || access.memory == MEMORY_READ_ONLY;
}

static bool is_tracked(const Walk *w, Access access)
{
    if (is_read_only(access))
        return w->passes & NUMBERING;
    return access.memory >= MEMORY_SHARED && walk_runs(w, PASS_FORWARD_STORES);
}

/* The value that the memory behind an access is known to hold, or 0. */
static Id known_value(const Walk *w, Access access, Id id)
{
    const Module *m = w->m;
    Id earlier = m->scratch[m->insts[id].args[0]];
    if (!earlier || op_of(m, earlier) == SpvOpNop)
        return 0;
    Id value = value_of_access(m, earlier);
    bool same_block_only = has_trait(m, type_of(m, value), TRAIT_HANDLE) ||
                           (is_read_only(access) && !walk_runs(w, PASS_REDUNDANCY));
    return is_available(w, earlier, same_block_only) && still_holds(w, access, earlier) ? value : 0;
}

static bool can_stand_for(const Module *m, Id value, Id load)
{
    if (op_of(m, value) == SpvOpLoad && m->insts[value].args[0] == m->insts[load].args[0])
        return decorations_equal(m, value, load);
    /* A conversion with a rounding mode may feed nothing but its store. */
    return !has_trait(m, value, TRAIT_OTHER) &&
           !has_trait(m, load, TRAIT_NON_UNIFORM | TRAIT_OTHER);
}

/* Whether an access may be to a lane of an input or output that this walk takes whole. */
static bool may_be_widened(const Walk *w, Access access, Id id, SpvStorageClass storage)
{
    const Module *m = w->m;
    return access.memory >= MEMORY_OWN && m->insts[id].args[0] != access.variable &&
           variable_storage(m, access.variable) == storage && walk_runs(w, PASS_SIMPLIFY) &&
           walk_runs(w, PASS_REDUNDANCY);
}

Id visit_load(Walk *w, Id id)
{
    Module *m = w->m;
    Access access = access_of(m, id);
    if (may_be_widened(w, access, id, SpvStorageClassInput) && load_whole_input(w, id))
        return find_twin(w, id);
    if (is_tracked(w, access)) {
        Id value = known_value(w, access, id);
        if (value && type_of(m, value) == type_of(m, id) && can_stand_for(m, value, id))
            return value;
        remember(w, id);
    }
    if (access.memory == MEMORY_VOLATILE)
        visit_effect(w, KIND_OPAQUE); /* it may be what makes others' writes visible */
    else if (access.memory == MEMORY_OWN || access.memory == MEMORY_UNKNOWN)
        w->clock.own_read = ++w->clock.now;
    return 0;
}

static bool changes_nothing(const Walk *w, Access access, Id store)
{
    const Module *m = w->m;
    Id value = m->insts[store].args[1];
    /* That an output is written at all can matter. */
    return variable_storage(m, access.variable) != SpvStorageClassOutput &&
           known_value(w, access, store) == value;
}

static void remove_overwritten_store(Walk *w, Id store)
{
    Module *m = w->m;
    Id earlier = m->scratch[m->insts[store].args[0]];
    if (op_of(m, earlier) == SpvOpStore && is_available(w, earlier, true) &&
        m->scratch[earlier] > w->clock.own_read && m->scratch[earlier] > w->clock.all_written) {
        if (has_debug_info(m))
            debug_delay_store(m, earlier, store);
        inst_remove(m, earlier);
        w->changes |= CHANGE_SIMPLIFIED;
    }
}

/* A store to a buffer is dropped if it is out of bounds or the descriptor is null. */
static bool always_takes_effect(const Module *m, Access access)
{
    return access.memory == MEMORY_OWN ||
           (access.memory == MEMORY_SHARED &&
            variable_storage(m, access.variable) != SpvStorageClassUniform &&
            variable_storage(m, access.variable) != SpvStorageClassStorageBuffer);
}

void visit_store(Walk *w, Id id)
{
    Access access = access_of(w->m, id);
    if (may_be_widened(w, access, id, SpvStorageClassOutput))
        store_whole_output(w, id);
    if (access.memory == MEMORY_OWN && is_tracked(w, access)) {
        if (changes_nothing(w, access, id)) {
            inst_remove(w->m, id);
            w->changes |= CHANGE_SIMPLIFIED;
            return;
        }
        remove_overwritten_store(w, id);
    }
    if (always_takes_effect(w->m, access))
        remember(w, id);
    else
        w->clock.now++;
    if (access.memory == MEMORY_OWN)
        w->clock.variable_written[access.variable] = w->clock.now;
    else if (access.memory == MEMORY_VOLATILE || access.memory == MEMORY_UNKNOWN)
        w->clock.all_written = w->clock.now;
    else
        w->clock.shared_written = w->clock.now;
}

void visit_effect(Walk *w, OpKind effect)
{
    if (effect == KIND_OPAQUE)
        w->clock.all_written = ++w->clock.now;
    else if (effect == KIND_READ)
        w->clock.own_read = ++w->clock.now;
}
