#include "replay/shader.h"

#include "ir/check.h"
#include "ir/raw.h"
#include "ir/read.h"
#include "ir/review.h"
#include "ir/types.h"
#include "replay/parent.h"
#include "replay/refusal.h"

#include <stdlib.h>

/* Each is 1 more than the decoration's value, or 0 without one. */
typedef struct Numbers {
    uint32_t set;
    uint32_t binding;
    uint32_t location;
    uint32_t spec_id;
} Numbers;

typedef struct Reading {
    Module m;
    Numbers *numbers;  /* by id */
    Id workgroup_size; /* the constant that is this built-in */
} Reading;

static bool check_declaration(const Device *device, RawInst inst, ReplayOutcome *outcome)
{
    const char *condition = "";
    if (inst.op == SpvOpCapability && !(condition = condition_of_capability(raw_word(inst, 1))))
        return refuse(outcome, REPLAY_UNSUPPORTED, "SPIR-V capability %u", raw_word(inst, 1));
    if (inst.op == SpvOpExtension &&
        !(condition = condition_of_spirv_extension(raw_name(inst).text)))
        return refuse(outcome, REPLAY_UNSUPPORTED, "%s", raw_name(inst).text);
    return abilities_require(&device->abilities, condition, outcome);
}

static bool check_requirements(const Device *device, RawModule module, ReplayOutcome *outcome)
{
    static const char *const versions[] = {"",
                                           "VK_VERSION_1_1",
                                           "VK_VERSION_1_1",
                                           "VK_VERSION_1_1",
                                           "VK_VERSION_1_2 VK_KHR_spirv_1_4",
                                           "VK_VERSION_1_2",
                                           "VK_VERSION_1_3"};
    uint32_t minor = raw_minor_version(module);
    if (minor >= COUNT(versions) || !abilities_meet(&device->abilities, versions[minor]))
        return refuse(outcome, REPLAY_UNSUPPORTED, "SPIR-V 1.%u", minor);
    FOR_RAW_INSTS (inst, module) {
        if (inst.op == SpvOpMemoryModel)
            break;
        if (!check_declaration(device, inst, outcome))
            return false;
    }
    return true;
}

static void read_decorations(Reading *reading)
{
    Module *m = &reading->m;
    reading->numbers = ARENA_ZEROED(m->arena, Numbers, m->count);
    FOR_RING (id, m, SECTION_ANNOTATIONS) {
        const Inst *inst = inst_at(m, id);
        if (inst->op != SpvOpDecorate || inst->count < 3)
            continue;
        Numbers *numbers = &reading->numbers[inst->args[0]];
        uint32_t value = inst->args[2] + (inst->args[2] < UINT32_MAX);
        if (inst->args[1] == SpvDecorationDescriptorSet)
            numbers->set = value;
        else if (inst->args[1] == SpvDecorationBinding)
            numbers->binding = value;
        else if (inst->args[1] == SpvDecorationLocation)
            numbers->location = value;
        else if (inst->args[1] == SpvDecorationSpecId)
            numbers->spec_id = value;
        else if (inst->args[1] == SpvDecorationBuiltIn && inst->args[2] == SpvBuiltInWorkgroupSize)
            reading->workgroup_size = inst->args[0];
    }
}

/* Adds the functions and global variables that a function names, unless they have `mark`. */
static void add_named(Module *m, const Function *function, Id mark, List *found)
{
    for (uint32_t i = 0; i < function->labels.count; i++) {
        FOR_RING (id, m, function->labels.items[i]) {
            module_spend(m, 1 + inst_at(m, id)->id_end, "it has too many entry points");
            if (op_of(m, id) == SpvOpExtInst && is_metadata(m, id))
                continue;
            FOR_ID_ARGS (arg, inst_at(m, id)) {
                bool is_wanted =
                    op_of(m, *arg) == SpvOpFunction || (is_variable(m, *arg) && is_global(m, *arg));
                if (is_wanted && m->scratch[*arg] != mark) {
                    m->scratch[*arg] = mark;
                    list_push(m->temp, found, *arg);
                }
            }
        }
    }
}

static void add_variable(const Reading *reading, Id id, EntryPoint *entry)
{
    const Numbers *numbers = &reading->numbers[id];
    SpvStorageClass storage = type_storage(&reading->m, type_of(&reading->m, id));
    ShaderVariable *variable = &entry->variables[entry->variable_count];
    if (numbers->binding > 0)
        *variable = (ShaderVariable){storage == SpvStorageClassUniformConstant ? VARIABLE_OPAQUE
                                                                               : VARIABLE_BUFFER,
                                     numbers->set - (numbers->set > 0), numbers->binding - 1};
    else if (numbers->location > 0 &&
             (storage == SpvStorageClassInput || storage == SpvStorageClassOutput))
        *variable =
            (ShaderVariable){storage == SpvStorageClassInput ? VARIABLE_INPUT : VARIABLE_OUTPUT, 0,
                             numbers->location - 1};
    else
        return;
    entry->variable_count++;
}

static WorkgroupSize size_from_constant(const Reading *reading, Id id)
{
    const Inst *inst = inst_at(&reading->m, id);
    bool is_known = (inst->op == SpvOpConstant || inst->op == SpvOpSpecConstant) && inst->count > 0;
    return (WorkgroupSize){is_known ? inst->args[0] : 0, reading->numbers[id].spec_id - 1};
}

static void read_workgroup(const Reading *reading, Id function, WorkgroupSize sizes[3])
{
    const Module *m = &reading->m;
    for (int i = 0; i < 3; i++)
        sizes[i] = (WorkgroupSize){0, NO_SPEC_ID};
    FOR_RING (id, m, SECTION_ENTRIES) {
        const Inst *inst = inst_at(m, id);
        module_spend(m, 1, "it has too many entry points");
        for (int i = 0; i < 3 && inst->count == 5 && inst->args[0] == function; i++) {
            if (inst->op == SpvOpExecutionMode && inst->args[1] == SpvExecutionModeLocalSize)
                sizes[i].value = inst->args[2 + i];
            if (inst->op == SpvOpExecutionModeId && inst->args[1] == SpvExecutionModeLocalSizeId)
                sizes[i] = size_from_constant(reading, inst->args[2 + i]);
        }
    }
    const Inst *built_in = inst_at(m, reading->workgroup_size);
    bool is_composite =
        built_in->op == SpvOpConstantComposite || built_in->op == SpvOpSpecConstantComposite;
    for (int i = 0; i < 3 && is_composite && built_in->count == 3; i++)
        sizes[i] = size_from_constant(reading, built_in->args[i]);
}

static uint32_t stage_of(SpvExecutionModel model)
{
    if (model <= SpvExecutionModelGLCompute)
        return VK_SHADER_STAGE_VERTEX_BIT << model;
    if (model == SpvExecutionModelTaskEXT || model == SpvExecutionModelTaskNV)
        return VK_SHADER_STAGE_TASK_BIT_EXT;
    if (model == SpvExecutionModelMeshEXT || model == SpvExecutionModelMeshNV)
        return VK_SHADER_STAGE_MESH_BIT_EXT;
    static const uint32_t ray_stages[] = {
        VK_SHADER_STAGE_RAYGEN_BIT_KHR,  VK_SHADER_STAGE_INTERSECTION_BIT_KHR,
        VK_SHADER_STAGE_ANY_HIT_BIT_KHR, VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR,
        VK_SHADER_STAGE_MISS_BIT_KHR,    VK_SHADER_STAGE_CALLABLE_BIT_KHR};
    uint32_t index = model - SpvExecutionModelRayGenerationKHR;
    return index < COUNT(ray_stages) ? ray_stages[index] : 0;
}

static void read_entry_point(Reading *reading, Id id, EntryPoint **entries)
{
    Module *m = &reading->m;
    const Inst *inst = inst_at(m, id);
    Id function = inst->args[1];
    if (op_of(m, function) != SpvOpFunction)
        module_reject(m, id, "an entry point is no function");
    List found = {0};
    list_push(m->temp, &found, function);
    m->scratch[function] = id;
    for (uint32_t i = 0; i < found.count; i++)
        if (op_of(m, found.items[i]) == SpvOpFunction)
            add_named(m, function_of(m, found.items[i]), id, &found);

    const char *name = inst_string(inst, inst->id_end);
    size_t size = sizeof(EntryPoint) + found.count * sizeof(ShaderVariable);
    EntryPoint *entry = parent_checked(malloc(size + strlen(name) + 1));
    *entry = (EntryPoint){*entries, memcpy((char *)entry + size, name, strlen(name) + 1),
                          .stage = stage_of(inst->args[0])};
    *entries = entry;
    for (uint32_t i = 0; i < found.count; i++)
        add_variable(reading, found.items[i], entry);
    read_workgroup(reading, function, entry->workgroup);
}

static void read_module(ShaderReader *reader, const void *code, size_t size, EntryPoint **entries)
{
    Reading reading = {0};
    Module *m = &reading.m;
    module_read_unreviewed(m, &reader->arena, &reader->temp, code, size);
    Fault fault = check_structure(m);
    if (fault.what)
        module_reject(m, fault.where, "%s", fault.what);
    read_decorations(&reading);
    module_clear_scratch(m);
    FOR_RING (id, m, SECTION_ENTRIES)
        if (op_of(m, id) == SpvOpEntryPoint)
            read_entry_point(&reading, id, entries);
}

bool shader_check_support(const Device *device, const void *code, size_t size,
                          ReplayOutcome *outcome)
{
    if (!raw_looks_like_module(code, size) || !raw_has_magic(raw_native_module(code, size)))
        return refuse(outcome, REPLAY_INVALID, "a shader is not SPIR-V");
    return check_requirements(device, raw_native_module(code, size), outcome);
}

bool shader_read(ShaderReader *reader, const void *code, size_t size, EntryPoint **entries,
                 ReplayOutcome *outcome)
{
    shader_free_entries(*entries);
    *entries = NULL;
    Failure *failure = reader->arena.failure = reader->temp.failure = &reader->failure;
    arena_reset(&reader->arena);
    arena_reset(&reader->temp);
    if (setjmp(failure->jump))
        return failure->reason == REASON_INVALID
                   ? refuse(outcome, REPLAY_INVALID, "a shader is invalid: %s", failure->message)
                   : refuse(outcome, REPLAY_UNSUPPORTED, "%s", failure->message);
    read_module(reader, code, size, entries);
    return true;
}

void shader_free_entries(EntryPoint *entries)
{
    while (entries) {
        EntryPoint *next = entries->next;
        free(entries);
        entries = next;
    }
}

void shader_reader_free(ShaderReader *reader)
{
    arena_free(&reader->arena);
    arena_free(&reader->temp);
}
