/* The part of debug_info_restore() that lies outside functions. */
#ifndef SPVCACHE_IR_DEBUG_GLOBALS_H
#define SPVCACHE_IR_DEBUG_GLOBALS_H

#include "ir/debug.h"
#include "ir/intern.h"

typedef struct DebugGlobals {
    Module *m;
    const DebugInput *input;
    const DebugSite *sites; /* which the module no longer has */
    uint32_t site_count;
    const Id *copied_ids;
    Id *ids;    /* by number */
    Id *frames; /* by index */
    Id import, void_type, uint_type;
    Id last_before; /* the last global that is not for debugging */
    Id none, empty_expression;
} DebugGlobals;

/* Takes the sites from the module, and gives it the input's debug globals. */
DebugGlobals debug_globals_restore(Module *m, const Id *copied_ids);

Id debug_emit(const DebugGlobals *g, Id before, DebugOp op, Args operands);

Id debug_first_id_for(DebugGlobals *g, uint32_t number);

/* What a number has become; a DebugInfoNone if it has gone. */
static inline Id debug_id_for(DebugGlobals *g, uint32_t number)
{
    return g->ids[number] ? g->ids[number] : debug_first_id_for(g, number);
}

static inline bool debug_is_spoiled(const DebugGlobals *g, Id id)
{
    Id type = type_of(g->m, id);
    return (id < g->site_count && g->sites[id].is_spoiled) ||
           (type < g->site_count && g->sites[type].is_spoiled);
}

/* The value in the module's own terms, resolved. */
DebugValue debug_own_value(const DebugGlobals *g, DebugValue value);

/* The global that a value is. A type or constant that was removed comes back. 0 if it cannot. */
Id debug_global_for(DebugGlobals *g, DebugValue value);

Id debug_constant(const DebugGlobals *g, uint32_t value);
Id debug_frame_id(DebugGlobals *g, const DebugFrame *frame);
Id debug_expression_id(DebugGlobals *g, uint32_t number);

/* A DebugLocalVariable. Only those can be given values, so a global one is replaced by one. */
Id debug_variable_id(DebugGlobals *g, const DebugPart *part);

/* The OpVariable of a DebugGlobalVariable, if it still is a global; else 0. */
Id debug_memory_of(DebugGlobals *g, uint32_t variable);

#endif
