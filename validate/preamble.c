/* The version, the capabilities and the memory model. */
#include "validate/rules.h"

void validate_preamble(Validator *v)
{
    const Module *m = v->m;
    FOR_RING (id, m, SECTION_PREAMBLE) {
        const Inst *inst = inst_at(m, id);
        if (inst->op == SpvOpCapability && inst->args[0] < CAPABILITY_LIMIT)
            v->capabilities[inst->args[0]] = true;
        if (inst->op == SpvOpMemoryModel) {
            v->addressing_model = inst->args[0];
            v->memory_model = inst->args[1];
        }
    }
}
