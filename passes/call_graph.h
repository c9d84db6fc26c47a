/* Who calls whom, starting from the entry points. */
#ifndef SPVCACHE_PASSES_CALL_GRAPH_H
#define SPVCACHE_PASSES_CALL_GRAPH_H

#include "passes/pass.h"

typedef struct CallNode {
    List calls;     /* its OpFunctionCall instructions */
    uint32_t size;  /* in instructions, a long one counting as several */
    uint32_t sites; /* calls of it */
    bool is_root; /* runs without a call: an entry point, or the operand of an OP_TAKES_FUNCTION */
    bool reached;
} CallNode;

typedef struct CallGraph {
    CallNode *nodes; /* indexed like Module.functions */
    List roots;
    List order; /* the functions that are reached, callees first */
} CallGraph;

/* Rejects recursion, and calls that do not fit their function. */
CallGraph call_graph_build(Module *m);

static inline bool names_a_function(const Module *m, Id id)
{
    return op_of(m, id) == SpvOpFunctionCall || (info_of(m, id)->flags & OP_TAKES_FUNCTION);
}

static inline uint32_t callee_of(const Module *m, Id call)
{
    return m->position[m->insts[call].args[0]];
}

#endif
