#include "passes/prepare.h"

#include "ir/review.h"
#include "passes/pass.h"

/* One NonSemantic instruction may use another's result, though nothing else may. */
static void refuse_stripped_operands(const Module *m, Id action)
{
    FOR_ID_ARGS (arg, inst_at(m, action))
        if (op_of(m, *arg) == SpvOpNop || is_metadata(m, *arg))
            failure_raise(m->arena->failure, REASON_DEBUG_INFO,
                          "DebugPrintf or DebugBreak uses NonSemantic debug information");
}

static void remove_metadata(Module *m, Id head)
{
    FOR_RING (id, m, head) {
        if (is_metadata(m, id))
            inst_remove(m, id);
        else if (is_debug_action(m, id))
            refuse_stripped_operands(m, id);
    }
}

static void remove_metadata_imports(Module *m)
{
    bool extension_needed = false;
    FOR_RING (id, m, SECTION_PREAMBLE) {
        if (is_metadata_import(m, id)) {
            inst_remove(m, id);
        } else if (op_of(m, id) == SpvOpExtInstImport) {
            extension_needed |= set_is_non_semantic(inst_string(inst_at(m, id), 0));
        }
    }
    FOR_RING (id, m, SECTION_PREAMBLE)
        if (!extension_needed && op_of(m, id) == SpvOpExtension &&
            extension_serves_non_semantic_sets(inst_string(inst_at(m, id), 0)))
            inst_remove(m, id);
}

/* What was not taken out on reading describes the module in ways that no pass keeps true. */
static void strip_non_semantic(Module *m)
{
    remove_metadata(m, SECTION_GLOBALS);
    FOR_FUNCTIONS (function, m) {
        for (uint32_t i = 0; i < function->labels.count; i++)
            remove_metadata(m, function->labels.items[i]);
        remove_metadata(m, function->end);
    }
    remove_metadata_imports(m);
}

static void remove_nops(Module *m)
{
    FOR_FUNCTIONS (function, m)
        for (uint32_t i = 0; i < function->labels.count; i++)
            FOR_RING (id, m, function->labels.items[i])
                if (m->insts[id].op == OP_KEPT_NOP)
                    inst_remove(m, id);
}

void prepare_module(Module *m)
{
    if (m->features & FEATURE_NOPS)
        remove_nops(m);
    if (m->features & FEATURE_NON_SEMANTIC)
        strip_non_semantic(m);
    decorations_index(m);
    traits_inherit_all(m);
}
