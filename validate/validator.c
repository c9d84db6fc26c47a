#include "validate/validator.h"

bool has_extension(const Validator *v, const char *name)
{
    FOR_RING (id, v->m, SECTION_PREAMBLE) {
        module_spend(v->m, 1, "extensions");
        const Inst *inst = inst_at(v->m, id);
        if (inst->op == SpvOpExtension && strcmp(inst_string(inst, 0), name) == 0)
            return true;
    }
    return false;
}
