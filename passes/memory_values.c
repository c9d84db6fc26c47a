/*
 * Reuse of loaded values. In the scratch table a pointer has its latest access, and an access has
 * the time at which the walk met it.
 */
#include "passes/walk.h"

static bool still_holds(const Walk *w, Access access, Id earlier)
{
    uint32_t time = w->m->scratch[earlier];
    /* Bindings may overlap, so even a buffer that is only read is loaded again after a store. */
    return access.memory == MEMORY_CONSTANT ||
           (time > w->clock.all_written && time > w->clock.shared_written);
}

Id visit_load(Walk *w, Id id)
{
    Module *m = w->m;
    Access access = access_of(m, id);
    if (!(w->passes & PASS_LOCAL_REDUNDANCY) ||
        (access.memory != MEMORY_CONSTANT && access.memory != MEMORY_READ_ONLY))
        return 0;
    Id pointer = m->insts[id].args[0];
    Id earlier = m->scratch[pointer];
    if (earlier && walk_can_reuse(w, earlier, true) && still_holds(w, access, earlier) &&
        type_of(m, earlier) == type_of(m, id) && decorations_equal(m, earlier, id))
        return earlier;
    m->scratch[pointer] = id;
    m->scratch[id] = ++w->clock.now;
    return 0;
}

void visit_store(Walk *w, Id id)
{
    if (access_of(w->m, id).memory != MEMORY_OWN)
        w->clock.shared_written = ++w->clock.now;
}

void visit_side_effect(Walk *w)
{
    w->clock.all_written = ++w->clock.now;
}
