#include "passes/position.h"

bool computes_position(const Module *m)
{
    FOR_RING (id, m, SECTION_ENTRIES) {
        const Inst *inst = inst_at(m, id);
        if (inst->op == SpvOpEntryPoint ? model_places_vertices(inst->args[0])
                                        : inst->args[1] == SpvExecutionModeDepthReplacing)
            return true;
    }
    return false;
}
