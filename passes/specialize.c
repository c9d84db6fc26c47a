#include "passes/specialize.h"

#include "passes/pass.h"

#define REFUSE(m, ...) failure_raise((m)->arena->failure, REASON_INVALID, __VA_ARGS__)

/* The VkShaderStageFlagBits of an execution model. */
static uint32_t stage_of(uint32_t model)
{
    if (model <= SpvExecutionModelGLCompute)
        return 1U << model;
    if (model == SpvExecutionModelTaskNV || model == SpvExecutionModelTaskEXT)
        return 0x40;
    if (model == SpvExecutionModelMeshNV || model == SpvExecutionModelMeshEXT)
        return 0x80;
    static const uint16_t ray_stages[] = {0x100, 0x1000, 0x200, 0x400, 0x800, 0x2000};
    uint32_t index = model - SpvExecutionModelRayGenerationKHR;
    return index < sizeof ray_stages / sizeof *ray_stages ? ray_stages[index] : 0;
}

static void keep_one_entry_point(Module *m, const char *name, uint32_t stage)
{
    module_clear_scratch(m);
    bool found = false;
    FOR_RING (id, m, SECTION_ENTRIES) {
        const Inst *inst = inst_at(m, id);
        bool keep = false;
        if (inst->op != SpvOpEntryPoint) {
            keep = m->scratch[inst->args[0]];
        } else if (strcmp(inst_string(inst, inst->id_end), name) == 0 &&
                   (!stage || stage == stage_of(inst->args[0]))) {
            keep = found = true;
            m->scratch[inst->args[1]] = true;
        }
        if (!keep)
            inst_remove(m, id);
    }
    if (!found)
        REFUSE(m, "it has no entry point named '%.80s'%s", name, stage ? " for that stage" : "");
}

/* The last of several values for one id wins. */
static const SpecValue *find_value(const Module *m, const OptimizeOptions *options, uint32_t id)
{
    module_spend(m, options->spec_count / 8, "specialization values");
    for (size_t i = options->spec_count; i-- > 0;)
        if (options->spec[i].id == id)
            return &options->spec[i];
    return NULL;
}

static void set_value(Module *m, Id constant, const SpecValue *value)
{
    uint32_t width = type_declared_width(m, type_of(m, constant));
    uint32_t size = width == 1 ? 4 : (width + 7) / 8; /* a bool is a VkBool32 */
    if (!width || value->size != size)
        REFUSE(m, "specialization constant %u takes %u bytes, not %u", value->id, size,
               value->size);
    constant_assign(m, constant, value->bits & width_mask(8 * size));
}

static void freeze(Module *m, Id constant, const OptimizeOptions *options, bool *used)
{
    Id note = decoration_find(m, constant, SpvDecorationSpecId);
    const SpecValue *value =
        note && m->insts[note].count > 2 ? find_value(m, options, m->insts[note].args[2]) : NULL;
    Inst *inst = inst_at(m, constant);
    if (value) {
        used[value - options->spec] = true;
        set_value(m, constant, value);
    } else if (options->flags & OPTIMIZE_FREEZE) {
        inst->op = op_frozen(inst->op);
        module_note_op(m, inst->op);
    } else {
        return;
    }
    decorations_remove(m, constant, TRAIT_PINNED);
}

const SpecValue *specialize(Module *m, const OptimizeOptions *options)
{
    if (options->entry && *options->entry)
        keep_one_entry_point(m, options->entry, options->stage);
    if (!options->spec_count && !(options->flags & OPTIMIZE_FREEZE))
        return NULL;
    bool *used = ARENA_ZEROED(m->arena, bool, options->spec_count);
    FOR_RING (id, m, SECTION_GLOBALS)
        if (op_is_scalar_spec_constant(op_of(m, id)))
            freeze(m, id, options, used);
    for (size_t i = 0; i < options->spec_count; i++)
        if (!used[i] && find_value(m, options, options->spec[i].id) == &options->spec[i])
            return &options->spec[i];
    return NULL;
}
