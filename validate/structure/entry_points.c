/* Entry points: their functions, what they list as their interface, and all that they reach. */
#include "validate/structure/structure.h"

typedef struct Entry {
    const Structure *s;
    Id id;
    uint32_t stage;
    uint32_t stage_with_lacks;
    Id *listed_by;  /* by variable: the last entry point that did */
    Id *reached_by; /* by function */
    uint32_t *next_call;
    bool *is_running;
    Id push_constants; /* the variable that it was seen to use */
} Entry;

static void check_name_and_function(const Structure *s, Id entry)
{
    const Module *m = s->m;
    const Inst *inst = inst_at(m, entry);
    Id function = inst->args[1];
    REQUIRE(s->v, entry, op_of(m, type_of(m, function)) == SpvOpTypeVoid,
            "its function must return void");
    REQUIRE(s->v, entry,
            inst->args[0] == SpvExecutionModelKernel || m->insts[arg_of(s, function, 1)].count == 1,
            "its function must take no parameters");
    REQUIRE(s->v, entry, !has_note(s, function, NOTE(LinkageAttributes)),
            "its function must have no LinkageAttributes");
    for (Id id = inst->prev; id != SECTION_ENTRIES; id = m->insts[id].prev) {
        const Inst *other = inst_at(m, id);
        module_spend(m, inst->count - inst->id_end, "entry points");
        REQUIRE(s->v, entry,
                other->args[0] != inst->args[0] ||
                    strcmp(inst_string(other, other->id_end), inst_string(inst, inst->id_end)) != 0,
                "another entry point has the same name and stage");
    }
}

static void check_interpolation(const Entry *e, Id variable, SpvStorageClass storage)
{
    const Structure *s = e->s;
    bool is_input = storage == SpvStorageClassInput;
    if (e->stage == (is_input ? STAGE_VERTEX : STAGE_FRAGMENT))
        REQUIRE(s->v, variable, !has_note(s, variable, INTERPOLATION),
                "a vertex input or a fragment output cannot be interpolated");
    Id type = variable_data_type(s, variable);
    bool is_double = op_of(s->m, type) == SpvOpTypeFloat && type_declared_width(s->m, type) == 64;
    if (is_input && e->stage == STAGE_FRAGMENT &&
        (is_double || op_of(s->m, type_scalar(s->m, type)) == SpvOpTypeInt))
        REQUIRE(s->v, variable, has_note(s, variable, NOTE(Flat)),
                "a fragment input of integers or doubles must be Flat");
}

static void check_varying(const Entry *e, Id variable, SpvStorageClass storage)
{
    const Structure *s = e->s;
    Id type = variable_data_type(s, variable);
    bool is_output = storage == SpvStorageClassOutput;
    if (op_of(s->m, type) == SpvOpTypeStruct && has_note(s, type, NOTE(BuiltIn)))
        REQUIRE(s->v, type, has_note(s, type, NOTE(Block)),
                "a struct of built-ins must be a Block");
    /* spirv-val applies these two only to a module of one stage. */
    if (s->stages == STAGE_MESH && is_output && !has_note(s, variable, NOTE(BuiltIn)))
        REQUIRE(s->v, variable, op_of(s->m, type) == SpvOpTypeArray || !type,
                "a mesh shader's output must be an array");
    if (has_note(s, variable, LATER_NOTE(PerPrimitiveEXT)) &&
        has_capability(s->v, SpvCapabilityMeshShadingEXT))
        REQUIRE(s->v, variable, s->stages != (is_output ? STAGE_FRAGMENT : STAGE_MESH),
                "PerPrimitiveEXT is for a mesh shader's outputs and a fragment shader's inputs");
    if (s->v->is_vulkan)
        check_interpolation(e, variable, storage);
}

/* A bit for each kind of variable of which an entry point may list only one. */
static uint32_t single_kind(const Structure *s, Id variable)
{
    SpvStorageClass storage = arg_of(s, variable, 0);
    Id type = variable_data_type(s, variable);
    switch (storage) {
    case SpvStorageClassInput:
    case SpvStorageClassOutput:
        return (uint32_t)has_note(s, type, NOTE(BuiltIn)) << (storage == SpvStorageClassOutput);
    case SpvStorageClassTaskPayloadWorkgroupEXT:
        return 1U << 2;
    case SpvStorageClassPushConstant:
        return (s->v->is_vulkan && !has_capability(s->v, SpvCapabilityPushConstantBanksNV)) << 3;
    case SpvStorageClassIncomingRayPayloadKHR:
        return s->v->is_vulkan << 4;
    case SpvStorageClassHitAttributeKHR:
        return s->v->is_vulkan << 5;
    case SpvStorageClassIncomingCallableDataKHR:
        return s->v->is_vulkan << 6;
    default:
        return 0;
    }
}

static bool must_be_listed(const Structure *s, Id variable)
{
    SpvStorageClass storage = arg_of(s, variable, 0);
    return storage == SpvStorageClassInput || storage == SpvStorageClassOutput ||
           (version_at_least(s->m, 4) && storage != SpvStorageClassFunction);
}

static void check_interface(const Entry *e)
{
    const Structure *s = e->s;
    const Inst *inst = inst_at(s->m, e->id);
    uint32_t kinds = 0;
    for (uint32_t i = FIRST_LISTED; i < inst->id_end; i++) {
        Id id = inst->args[i];
        REQUIRE(s->v, e->id, is_variable(s->m, id) && must_be_listed(s, id), "%%%u is not %s",
                source_id(s->v, id),
                version_at_least(s->m, 4) ? "a global variable" : "an Input or Output variable");
        REQUIRE(s->v, e->id, e->listed_by[id] != e->id || !version_at_least(s->m, 4),
                "%%%u is listed twice", source_id(s->v, id));
        e->listed_by[id] = e->id;
        REQUIRE(s->v, e->id, !(kinds & single_kind(s, id)),
                "%%%u is the second variable of a kind that it may have once", source_id(s->v, id));
        kinds |= single_kind(s, id);
        SpvStorageClass storage = arg_of(s, id, 0);
        if (storage == SpvStorageClassInput || storage == SpvStorageClassOutput)
            check_varying(e, id, storage);
    }
}

static void check_workgroup_blocks(const Structure *s, Id entry)
{
    const Inst *inst = inst_at(s->m, entry);
    uint32_t all = 0, blocks = 0, aliased = 0;
    for (uint32_t i = FIRST_LISTED; i < inst->id_end; i++) {
        Id id = inst->args[i];
        if (arg_of(s, id, 0) != SpvStorageClassWorkgroup)
            continue;
        if (op_of(s->m, id) == SpvOpUntypedVariableKHR && has_capability(s->v, SpvCapabilityShader))
            REQUIRE(s->v, id, has_note(s, variable_data_type(s, id), NOTE(Block)),
                    "in Workgroup memory its data type must be a Block");
        all++;
        blocks += has_note(s, variable_data_type(s, id), NOTE(Block));
        aliased += has_note(s, id, NOTE(Aliased));
    }
    if (!blocks)
        return;
    REQUIRE(s->v, entry, has_capability(s->v, SpvCapabilityWorkgroupMemoryExplicitLayoutKHR),
            "a Block in Workgroup memory needs the capability WorkgroupMemoryExplicitLayoutKHR");
    if (!has_capability(s->v, SpvCapabilityUntypedPointersKHR))
        REQUIRE(s->v, entry, blocks == all && (blocks == 1 || aliased == blocks),
                "if a Workgroup variable is a Block, all must be, and several must be Aliased");
}

static void check_vulkan_use(Entry *e, Id variable, Id user)
{
    const Structure *s = e->s;
    check_built_in_use(s, e->id, variable, user);
    if (arg_of(s, variable, 0) != SpvStorageClassPushConstant || !single_kind(s, variable))
        return;
    REQUIRE(s->v, user, !e->push_constants, "an entry point may use one block of push constants");
    e->push_constants = variable;
}

static void check_mesh_counts(const Entry *e, Id id)
{
    static const SpvExecutionMode limits[] = {SpvExecutionModeOutputVertices,
                                              SpvExecutionModeOutputPrimitivesEXT};
    for (uint32_t i = 0; i < 2; i++) {
        Id limit = find_mode(e->s, e->id, limits[i]);
        uint64_t count = 0;
        if (limit && constant_bits(e->s->m, arg_of(e->s, id, i), &count))
            REQUIRE(e->s->v, id, count <= arg_of(e->s, limit, 2), "its count is above that of %s",
                    grammar_find(GRAMMAR_EXECUTION_MODE, limits[i])->name);
    }
}

static void enter_function(Entry *e, uint32_t index)
{
    const Structure *s = e->s;
    FunctionFacts *facts = &s->functions[index];
    facts->reached_from |= e->stage_with_lacks;
    e->reached_by[index] = e->id;
    e->next_call[index] = 0;
    e->is_running[index] = true;
    module_spend(s->m, 1 + facts->calls.count + facts->global_uses.count, "entry points");
    for (uint32_t i = 0; i < facts->global_uses.count; i += 2) {
        Id variable = facts->global_uses.items[i];
        REQUIRE(s->v, e->id, e->listed_by[variable] == e->id || !must_be_listed(s, variable),
                "it uses the variable %%%u, but does not list it", source_id(s->v, variable));
        if (s->v->is_vulkan && s->m->scratch[variable] != e->id)
            check_vulkan_use(e, variable, facts->global_uses.items[i + 1]);
        s->m->scratch[variable] = e->id;
    }
    for (uint32_t i = 0; i < facts->mesh_counts.count; i++)
        check_mesh_counts(e, facts->mesh_counts.items[i]);
    if (facts->older_math)
        REQUIRE(s->v, facts->older_math, !find_mode(s, e->id, SpvExecutionModeFPFastMathDefault),
                "NoContraction and Fast cannot go with the execution mode FPFastMathDefault");
    const Cfg *cfg = s->m->functions[index].cfg;
    if (cfg && find_mode(s, e->id, SpvExecutionModeMaximallyReconvergesKHR))
        check_reconvergence(s, cfg);
}

static void walk_calls(Entry *e, List *stack)
{
    const Structure *s = e->s;
    const Module *m = s->m;
    list_push(m->temp, stack, m->position[arg_of(s, e->id, 1)]);
    enter_function(e, stack->items[0]);
    while (stack->count) {
        uint32_t caller = stack->items[stack->count - 1];
        const List *calls = &s->functions[caller].calls;
        if (e->next_call[caller] == calls->count) {
            e->is_running[list_pop(stack)] = false;
            continue;
        }
        Id call = calls->items[e->next_call[caller]++];
        uint32_t callee = m->position[arg_of(s, call, 0)];
        REQUIRE(s->v, call, !e->is_running[callee] || !s->v->is_vulkan,
                "Vulkan allows no recursion");
        if (e->reached_by[callee] != e->id) {
            enter_function(e, callee);
            list_push(m->temp, stack, callee);
        }
    }
}

void check_entry_points(const Structure *s)
{
    Module *m = s->m;
    for (const FunctionFacts *f = s->functions; f < s->functions + m->function_count; f++)
        for (uint32_t i = 0; i < f->calls.count; i++)
            REQUIRE(s->v, f->calls.items[i], !facts_of(s, arg_of(s, f->calls.items[i], 0))->stages,
                    "an entry point cannot be called");
    module_clear_scratch(m);
    Entry e = {.s = s,
               .listed_by = ARENA_ZEROED(m->temp, Id, s->globals_end),
               .reached_by = ARENA_ZEROED(m->temp, Id, m->function_count),
               .next_call = ARENA_ARRAY(m->temp, uint32_t, m->function_count),
               .is_running = ARENA_ZEROED(m->temp, bool, m->function_count)};
    List stack = {0};
    FOR_ENTRY_POINTS(id, m)
    {
        e.id = id;
        e.push_constants = 0;
        e.stage = stage_of(arg_of(s, id, 0));
        e.stage_with_lacks = stage_with_lacks(s, id);
        check_name_and_function(s, id);
        check_interface(&e);
        check_workgroup_blocks(s, id);
        walk_calls(&e, &stack);
    }
}
