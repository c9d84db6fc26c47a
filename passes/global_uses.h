/* Which globals a module's code mentions, for the passes that change what it exposes. */
#ifndef SPVCACHE_PASSES_GLOBAL_USES_H
#define SPVCACHE_PASSES_GLOBAL_USES_H

#include "passes/memory.h"

/* The instructions of all blocks, dominators first, in temporary memory. */
List list_code(Module *m);

/* Marks in the scratch table every id that `root` or a function it calls has as an operand. */
void mark_static_uses(Module *m, Id root);

enum { DEEPEST_TYPE = 16 };
#define ANY_MEMBER UINT32_MAX

/* The number of a member's decoration, 0 if that has none, or UINT32_MAX if it is not there. */
uint32_t member_decoration(const Module *m, Id type, uint32_t member, SpvDecoration wanted);

/* The type of a variable, less any arrays around it. */
Id innermost_type(const Module *m, Id variable);

/* Whether the variable has the decoration, or a member of its block has. */
bool is_qualified(const Module *m, Id variable, SpvDecoration decoration);

/* Whether a global variable matters although no instruction has it as an operand. */
bool acts_without_uses(const Module *m, Id variable);

/* Removes the types and constants that nothing mentions, and such variables if `may_go` says so.
 * Specialization constants stay. An entry point's list is no mention. Uses the scratch table. */
void remove_unused_globals(Module *m, VariableFilter *may_go, const void *context);

/* The number that a decoration gives `id`, or `otherwise`. */
uint32_t decoration_number(const Module *m, Id id, SpvDecoration decoration, uint32_t otherwise);

static inline bool has_binding(const Module *m, Id variable)
{
    return decoration_find(m, variable, SpvDecorationBinding);
}

static inline bool is_input_or_output(const Module *m, Id variable)
{
    SpvStorageClass storage = variable_storage(m, variable);
    return storage == SpvStorageClassInput || storage == SpvStorageClassOutput;
}

/* Whether transform feedback records this variable, or a member of it. */
static inline bool is_captured(const Module *m, Id variable)
{
    return variable_storage(m, variable) == SpvStorageClassOutput &&
           (has_trait(m, variable, TRAIT_LAID_OUT) ||
            has_trait(m, type_pointee(m, type_of(m, variable)), TRAIT_LAID_OUT));
}

/* A new type or constant that `variable` can be given, since it comes before it. */
Id global_before(Module *m, Id variable, SpvOp op, Id type, Args args);

#endif
