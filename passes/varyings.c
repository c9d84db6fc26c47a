#include "passes/varyings.h"

#define NONE UINT32_MAX

Id first_entry_point(const Module *m)
{
    FOR_RING (id, m, SECTION_ENTRIES)
        if (op_of(m, id) == SpvOpEntryPoint)
            return id;
    return 0;
}

static bool is_arrayed(const Module *m, SpvExecutionModel model, Id variable)
{
    bool is_input = variable_storage(m, variable) == SpvStorageClassInput;
    switch (model) {
    case SpvExecutionModelTessellationControl:
        return !is_qualified(m, variable, SpvDecorationPatch);
    case SpvExecutionModelTessellationEvaluation:
        return is_input && !is_qualified(m, variable, SpvDecorationPatch);
    case SpvExecutionModelGeometry:
        return is_input;
    case SpvExecutionModelMeshNV:
    case SpvExecutionModelMeshEXT:
        return !is_input;
    default:
        return is_qualified(m, variable, SpvDecorationPerVertexKHR);
    }
}

/* Lays out one variable. */
typedef struct Cursor {
    Varyings *varyings;
    uint32_t base; /* the slot of location 0 */
    uint32_t location;
} Cursor;

static void add_scalar(Varyings *varyings, uint32_t slot, ScalarKinds kinds)
{
    module_spend(varyings->m, 4, "inputs and outputs");
    list_push(varyings->m->temp, &varyings->scalars, slot << 8 | kinds);
}

/* A scalar of 64 bits takes two components, and is known by the first. */
static bool place_vector(Cursor *at, Id type, uint32_t component)
{
    const Module *m = at->varyings->m;
    Id scalar = type_scalar(m, type);
    uint32_t width = type_declared_width(m, scalar);
    uint32_t lanes = scalar == type ? 1 : type_lanes(m, type);
    uint32_t step = width == 64 ? 2 : 1;
    uint32_t locations = (component + lanes * step + 3) / 4;
    if (width < 8 || !lanes || component > 3 || at->location > LOCATION_COUNT - locations)
        return false;
    ScalarKinds kind = (width / 8) << (op_of(m, scalar) == SpvOpTypeFloat ? 4 : 0);
    for (uint32_t i = 0; i < lanes; i++)
        add_scalar(at->varyings, at->base + 4 * at->location + component + i * step, kind);
    at->location += locations;
    return true;
}

/* False for a length that is not known yet, and for what Vulkan does not allow. */
static bool place(Cursor *at, Id type, uint32_t component, int depth)
{
    const Module *m = at->varyings->m;
    if (!type_is_aggregate(m, type) && op_of(m, type) != SpvOpTypeMatrix)
        return place_vector(at, type, component);
    uint32_t count = type_member_count(m, type);
    for (uint32_t i = 0; i < count; i++) {
        if (op_of(m, type) == SpvOpTypeStruct) {
            uint32_t location = member_decoration(m, type, i, SpvDecorationLocation);
            if (location != NONE && depth > 0)
                return false;
            at->location = location == NONE ? at->location : location;
            component = member_decoration(m, type, i, SpvDecorationComponent);
            component = component == NONE ? 0 : component;
        }
        if (depth == DEEPEST_TYPE || !place(at, type_member(m, type, i), component, depth + 1))
            return false;
    }
    return count > 0;
}

static void add_built_in(Varyings *varyings, uint32_t built_in)
{
    uint32_t slot =
        built_in <= SpvBuiltInCullDistance ? SLOT_FIRST_BUILT_IN + built_in : SLOT_OTHER_BUILT_INS;
    add_scalar(varyings, slot, ANY_KIND);
}

static void place_built_ins(Varyings *varyings, Id variable, Part *part)
{
    const Module *m = varyings->m;
    if (decoration_find(m, variable, SpvDecorationBuiltIn)) {
        add_built_in(varyings, decoration_number(m, variable, SpvDecorationBuiltIn, NONE));
        part->type = 0;
        return;
    }
    Id block = innermost_type(m, variable);
    for (uint32_t i = 0; i < type_member_count(m, block); i++)
        add_built_in(varyings, member_decoration(m, block, i, SpvDecorationBuiltIn));
    part->type = part->type == block ? block : 0;
}

static void place_located(Varyings *varyings, Id variable, Part *part)
{
    const Module *m = varyings->m;
    Cursor at = {varyings, is_qualified(m, variable, SpvDecorationPatch) ? SLOT_FIRST_PATCH : 0,
                 decoration_number(m, variable, SpvDecorationLocation, NONE)};
    uint32_t start = at.location;
    if (!is_qualified(m, variable, SpvDecorationPerViewNV) &&
        place(&at, part->type, decoration_number(m, variable, SpvDecorationComponent, 0), 0))
        return;
    if (start >= LOCATION_COUNT || member_decoration(m, innermost_type(m, variable), ANY_MEMBER,
                                                     SpvDecorationLocation) != NONE)
        start = 0;
    varyings->scalars.count = part->first;
    for (uint32_t slot = 4 * start; slot < 4 * LOCATION_COUNT; slot++)
        add_scalar(varyings, at.base + slot, ANY_KIND);
    part->type = 0;
}

static Part place_variable(Varyings *varyings, SpvExecutionModel model, Id variable)
{
    const Module *m = varyings->m;
    Part part = {.first = varyings->scalars.count,
                 .type = type_pointee(m, type_of(m, variable)),
                 .is_arrayed = is_arrayed(m, model, variable),
                 .is_built_in = is_qualified(m, variable, SpvDecorationBuiltIn)};
    if (part.is_arrayed)
        part.type = op_of(m, part.type) == SpvOpTypeArray ? operand(m, part.type, 0) : 0;
    if (part.is_built_in)
        place_built_ins(varyings, variable, &part);
    else
        place_located(varyings, variable, &part);
    part.count = varyings->scalars.count - part.first;
    return part;
}

/* Of a type that place() took, which bounds its depth. */
static uint32_t scalar_count(const Module *m, Id type)
{
    uint32_t members = type_member_count(m, type);
    module_spend(m, 1, "inputs and outputs");
    if (op_of(m, type) != SpvOpTypeStruct)
        return members ? members * scalar_count(m, type_member(m, type, 0)) : 1;
    uint32_t count = 0;
    for (uint32_t i = 0; i < members; i++)
        count += scalar_count(m, type_member(m, type, i));
    return count;
}

Part part_member(const Varyings *varyings, Part part, uint32_t index)
{
    const Module *m = varyings->m;
    if (part.is_arrayed) {
        part.is_arrayed = false;
        return part;
    }
    Id whole = part.type;
    part.type = type_member(m, whole, index);
    if (!part.type)
        return part;
    if (part.is_built_in)
        return (Part){part.first + index, 1, .is_built_in = true};
    part.count = scalar_count(m, part.type);
    if (op_of(m, whole) != SpvOpTypeStruct)
        part.first += index * part.count;
    else
        for (uint32_t i = 0; i < index; i++)
            part.first += scalar_count(m, type_member(m, whole, i));
    return part;
}

bool part_touches(const Varyings *varyings, Part part, const ScalarKinds *table)
{
    module_spend(varyings->m, part.count, "inputs and outputs");
    for (uint32_t i = 0; i < part.count; i++)
        if (table[varyings->scalars.items[part.first + i] >> 8])
            return true;
    return false;
}

static void mark(const Varyings *varyings, Part part, ScalarKinds *table)
{
    module_spend(varyings->m, part.count, "inputs and outputs");
    for (uint32_t i = 0; i < part.count; i++) {
        uint32_t scalar = varyings->scalars.items[part.first + i];
        table[scalar >> 8] |= (ScalarKinds)scalar;
    }
}

/* What `id` stands for, if it only selects from its first operand or hands that on. */
static Part derive(const Varyings *varyings, Id id)
{
    const Module *m = varyings->m;
    const Inst *inst = inst_at(m, id);
    bool selects = is_access_chain(inst->op) || inst->op == SpvOpCompositeExtract;
    if (!selects && inst->op != SpvOpCopyObject && inst->op != SpvOpLoad)
        return (Part){0};
    Part part = varyings->parts[operand(m, id, 0)];
    for (uint32_t i = 1; selects && part.count && i < inst->count; i++) {
        uint32_t index = inst->args[i];
        if (is_access_chain(inst->op) && !constant_index(m, operand(m, id, i), &index))
            index = NONE;
        part = part_member(varyings, part, index);
    }
    return part;
}

static void mark_shuffled(const Varyings *varyings, Id shuffle, ScalarKinds *read)
{
    const Module *m = varyings->m;
    const Inst *inst = inst_at(m, shuffle);
    uint32_t first_count = type_member_count(m, type_of(m, operand(m, shuffle, 0)));
    for (uint32_t i = 2; i < inst->count; i++) {
        bool side = inst->args[i] >= first_count;
        Part source = varyings->parts[operand(m, shuffle, side)];
        if (inst->args[i] != UNDEFINED_LANE)
            mark(varyings, part_member(varyings, source, inst->args[i] - side * first_count), read);
    }
}

static void mark_reads(const Varyings *varyings, Id id, ScalarKinds *read)
{
    const Module *m = varyings->m;
    const Inst *inst = inst_at(m, id);
    if (inst->op == SpvOpVectorShuffle) {
        mark_shuffled(varyings, id, read);
        return;
    }
    bool spares_first = varyings->parts[id].count || is_plain_write(m, id);
    FOR_ID_ARGS (arg, inst)
        if (arg != inst->args || !spares_first)
            mark(varyings, varyings->parts[resolve(m, *arg)], read);
}

Varyings varyings_find(Module *m, SpvStorageClass storage, Slots *slots)
{
    Varyings varyings = {.m = m, .code = list_code(m), .id_limit = m->count};
    varyings.parts = ARENA_ZEROED(m->temp, Part, m->count);
    memset(slots, 0, sizeof *slots);
    const Inst *entry = inst_at(m, first_entry_point(m));
    for (uint32_t i = 2; i < entry->id_end; i++) {
        Id id = entry->args[i];
        if (!is_variable(m, id) || variable_storage(m, id) != storage || varyings.parts[id].count)
            continue;
        list_push(m->temp, &varyings.variables, id);
        varyings.parts[id] = place_variable(&varyings, entry->args[0], id);
        mark(&varyings, varyings.parts[id], slots->declared);
        if (is_qualified(m, id, SpvDecorationPassthroughNV) || is_captured(m, id))
            mark(&varyings, varyings.parts[id], slots->read);
    }
    /* In two rounds, since a phi may come before its operand. */
    for (uint32_t i = 0; i < varyings.code.count; i++)
        varyings.parts[varyings.code.items[i]] = derive(&varyings, varyings.code.items[i]);
    for (uint32_t i = 0; i < varyings.code.count; i++)
        mark_reads(&varyings, varyings.code.items[i], slots->read);
    return varyings;
}

void declare_passed_through(const Varyings *inputs, Slots *outputs)
{
    for (uint32_t i = 0; i < inputs->variables.count; i++) {
        Id id = inputs->variables.items[i];
        if (is_qualified(inputs->m, id, SpvDecorationPassthroughNV))
            mark(inputs, inputs->parts[id], outputs->declared);
    }
}
