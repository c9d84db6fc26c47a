#include "passes/open_values.h"

#include "ir/types.h"

/* Whether a variant may know more about a value. The scratch table says so for lanes of those. */
static bool is_open(const Module *m, Id id)
{
    SpvOp op = op_of(m, id);
    if (op == SpvOpLoad)
        return type_storage(m, type_of(m, operand(m, id, 0))) == SpvStorageClassFunction;
    return m->scratch[id] || is_specializable(m, id) || op == SpvOpPhi || op == SpvOpFunctionCall ||
           op == SpvOpFunctionParameter;
}

void unsettle_open_values(Module *m, Function *function)
{
    const Cfg *cfg = cfg_of(m, function);
    module_clear_scratch(m);
    for (uint32_t b = 0; b < cfg->count; b++) {
        FOR_RING (id, m, cfg->blocks[b].label) {
            bool uses_open = false;
            FOR_ID_ARGS (arg, inst_at(m, id))
                uses_open |= is_open(m, resolve(m, *arg));
            m->settled[id] &= !uses_open;
            m->scratch[id] = uses_open && op_of(m, id) >= SpvOpVectorShuffle &&
                             op_of(m, id) <= SpvOpCompositeInsert;
        }
    }
}
