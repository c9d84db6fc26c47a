#include "passes/position.h"

static bool places_vertices(SpvExecutionModel model)
{
    /* A task shader hands its results to a mesh shader. */
    return model <= SpvExecutionModelGeometry || model == SpvExecutionModelTaskNV ||
           model == SpvExecutionModelMeshNV || model == SpvExecutionModelTaskEXT ||
           model == SpvExecutionModelMeshEXT;
}

bool computes_position(const Module *m)
{
    FOR_RING (id, m, SECTION_ENTRIES) {
        const Inst *inst = inst_at(m, id);
        if (inst->op == SpvOpEntryPoint ? places_vertices(inst->args[0])
                                        : inst->args[1] == SpvExecutionModeDepthReplacing)
            return true;
    }
    return false;
}
