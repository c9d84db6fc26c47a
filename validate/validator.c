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

/* Compares the outermost level, and adds the pairs of parts that are yet to be compared. */
static bool outsides_match(Module *m, const Inst *a, const Inst *b, List *pairs)
{
    bool is_array = a->op == SpvOpTypeArray;
    if (a->op != b->op || a->count != b->count || (!is_array && a->op != SpvOpTypeStruct) ||
        (is_array && a->args[1] != b->args[1]))
        return false;
    module_spend(m, 4 * (uint64_t)a->count, "comparing types");
    for (uint32_t i = 0; i < a->count; i++) {
        if (a->args[i] != b->args[i]) {
            list_push(m->temp, pairs, a->args[i]);
            list_push(m->temp, pairs, b->args[i]);
        }
    }
    return true;
}

bool types_match_logically(const Validator *v, Id a, Id b)
{
    Module *m = v->m;
    ArenaMark mark = m->temp->top;
    List pairs = {0};
    bool match = a == b || outsides_match(m, inst_at(m, a), inst_at(m, b), &pairs);
    while (match && pairs.count) {
        const Inst *second = inst_at(m, list_pop(&pairs));
        match = outsides_match(m, inst_at(m, list_pop(&pairs)), second, &pairs);
    }
    arena_release(m->temp, mark);
    return match;
}
