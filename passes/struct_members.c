/*
 * eliminate-dead-members: takes the members that no instruction selects out of their struct type.
 * Those that stay keep their Offset. A struct stays whole if anything outside the shader may
 * write it, read it or match it by shape. Keeps the CFG.
 */
#include "passes/global_uses.h"

/* A struct's scratch entry is where its members start in `Members.numbers`. */
typedef struct Members {
    Module *m;
    List numbers;   /* first whether each is used; then its new number, or GONE */
    bool *is_whole; /* by id of a type */
    bool renumbers; /* the second of the two rounds over the code */
} Members;

#define GONE UINT32_MAX

static uint32_t *number_of(const Members *members, Id type, uint32_t index)
{
    const Module *m = members->m;
    bool exists = op_of(m, type) == SpvOpTypeStruct && index < m->insts[type].count;
    return exists ? &members->numbers.items[m->scratch[type] + index] : NULL;
}

/* Of any composite, at any index that is in range. */
static Id part_type(const Module *m, Id type, uint32_t index)
{
    if (op_of(m, type) == SpvOpTypeStruct)
        return type_member(m, type, index);
    bool is_array = op_of(m, type) == SpvOpTypeArray || op_of(m, type) == SpvOpTypeRuntimeArray;
    return is_array ? operand(m, type, 0) : 0;
}

/* Goes down `type` by the args of `id` from `first` on, which are ids in an access chain. */
static void follow_indices(Members *members, Id id, Id type, uint32_t first)
{
    Module *m = members->m;
    Inst *inst = inst_at(m, id);
    bool by_id = is_access_chain(inst->op);
    for (uint32_t i = first; i < inst->count && type; i++) {
        uint32_t index = inst->args[i];
        if (by_id && !constant_index(m, operand(m, id, i), &index))
            index = GONE;
        uint32_t *number = number_of(members, type, index);
        if (number && !members->renumbers) {
            *number = true;
        } else if (number && *number != index) {
            inst->args[i] = by_id ? constant_of_index(m, *number) : *number;
            m->settled[id] = false;
        }
        type = part_type(m, type, index);
    }
}

/* Keeps the args of a struct type, or of what builds one, that stand for members that stay. */
static void drop_gone_args(const Members *members, Id id, Id type)
{
    Inst *inst = inst_at(members->m, id);
    if (op_of(members->m, type) != SpvOpTypeStruct || inst->count != members->m->insts[type].count)
        return;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < inst->count; i++)
        if (*number_of(members, type, i) != GONE)
            inst->args[kept++] = inst->args[i];
    inst->count = inst->id_end = kept;
    members->m->settled[id] = false;
}

static void keep_whole(Members *members, Id id)
{
    const Module *m = members->m;
    members->is_whole[info_of(m, id)->kind == KIND_TYPE ? id : type_of(m, id)] = true;
}

static Id pointee_of(const Module *m, Id user, uint32_t index)
{
    return type_pointee(m, type_of(m, operand(m, user, index)));
}

/* Whether it hands a value on in its own type, which an untyped pointer or HLSL may not. */
static bool suits_any_members(const Module *m, Id id)
{
    switch (op_of(m, id)) {
    case SpvOpLoad:
        return pointee_of(m, id, 0) == type_of(m, id);
    case SpvOpStore:
        return pointee_of(m, id, 0) == type_of(m, operand(m, id, 1));
    case SpvOpCopyMemory:
        return pointee_of(m, id, 0) == pointee_of(m, id, 1);
    case SpvOpVariable:
    case SpvOpUndef:
    case SpvOpConstantNull:
    case SpvOpCopyObject:
    case SpvOpPhi:
    case SpvOpSelect:
    case SpvOpFunctionCall:
    case SpvOpReturnValue:
        return true;
    default:
        return false;
    }
}

static void visit(Members *members, Id id)
{
    Module *m = members->m;
    const Inst *inst = inst_at(m, id);
    switch (inst->op) {
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
        follow_indices(members, id, pointee_of(m, id, 0), 1);
        break;
    case SpvOpCompositeExtract:
        follow_indices(members, id, type_of(m, operand(m, id, 0)), 1);
        break;
    case SpvOpCompositeInsert:
        follow_indices(members, id, inst->type, 2);
        break;
    case SpvOpCompositeConstruct:
    case SpvOpConstantComposite:
    case SpvOpSpecConstantComposite:
        if (members->renumbers)
            drop_gone_args(members, id, inst->type);
        break;
    default:
        if (members->renumbers || suits_any_members(m, id))
            break;
        keep_whole(members, id);
        FOR_ID_ARGS (arg, inst)
            keep_whole(members, resolve(m, *arg));
    }
}

static bool only_the_shader_sees(const Module *m, Id pointer_type)
{
    switch (type_storage(m, pointer_type)) {
    case SpvStorageClassFunction:
    case SpvStorageClassPrivate:
        return true;
    case SpvStorageClassWorkgroup:
        return !(m->features & FEATURE_SHARED_BLOCKS);
    default:
        return false;
    }
}

static bool is_read_by_offset(const Module *m, Id pointer_type)
{
    SpvStorageClass storage = type_storage(m, pointer_type);
    return storage == SpvStorageClassPushConstant ||
           (storage == SpvStorageClassUniform && !has_trait(m, pointer_type, TRAIT_BUFFER_BLOCK));
}

static void survey_global(Members *members, const Job *job, Id id)
{
    Module *m = members->m;
    if (op_of(m, id) == SpvOpTypeStruct) {
        m->scratch[id] = members->numbers.count;
        for (uint32_t i = 0; i < m->insts[id].count; i++)
            list_push(m->temp, &members->numbers, false);
    } else if (op_of(m, id) == SpvOpTypePointer) {
        members->is_whole[id] = !only_the_shader_sees(m, id) && !is_read_by_offset(m, id);
    } else if (is_variable(m, id) && (job->preserved & OPTIMIZE_PRESERVE_BINDINGS) &&
               has_binding(m, id)) {
        keep_whole(members, id);
    }
}

/* Backwards, since a type comes after its parts. A pointer that is declared ahead is the exception,
 * and its storage class has made it whole already. */
static void number_members(Members *members)
{
    Module *m = members->m;
    for (Id id = m->insts[SECTION_GLOBALS].prev; id != SECTION_GLOBALS; id = m->insts[id].prev) {
        if (members->is_whole[id])
            FOR_ID_ARGS (part, inst_at(m, id))
                members->is_whole[resolve(m, *part)] = true;
        if (op_of(m, id) != SpvOpTypeStruct || !m->insts[id].count)
            continue;
        uint32_t *numbers = number_of(members, id, 0);
        uint32_t kept = 0;
        for (uint32_t i = 0; i < m->insts[id].count; i++)
            numbers[i] = numbers[i] || members->is_whole[id] ? kept++ : GONE;
        if (!kept)
            numbers[0] = 0; /* no shading language has an empty struct */
    }
}

static void renumber_note(const Members *members, Id note)
{
    uint32_t *args = members->m->insts[note].args;
    const uint32_t *number = number_of(members, args[0], args[1]);
    if (number && *number == GONE)
        inst_remove(members->m, note);
    else if (number)
        args[1] = *number;
}

static void shrink_struct(const Members *members, Id type)
{
    Module *m = members->m;
    for (Id *link = &m->decorations[type]; *link;) {
        Id note = *link;
        if (is_member_decoration(inst_at(m, note)))
            renumber_note(members, note);
        if (is_present(m, note))
            link = &m->decorations[note];
        else
            *link = m->decorations[note];
    }
    drop_gone_args(members, type, type);
}

/* The debug information still has the old members. Removed ids count too, as it may name them. */
static void spoil_shrunk_types(const Members *members)
{
    Module *m = members->m;
    FOR_RING (id, m, SECTION_GLOBALS) {
        for (uint32_t i = 0; number_of(members, id, i); i++)
            if (*number_of(members, id, i) == GONE)
                debug_spoil(m, id);
        FOR_ID_ARGS (part, inst_at(m, id))
            if (info_of(m, id)->kind == KIND_TYPE && m->sites[resolve(m, *part)].is_spoiled)
                debug_spoil(m, id);
    }
    for (Id id = FIRST_INSTRUCTION; id < m->count; id++)
        if (m->sites[type_of(m, id)].is_spoiled)
            debug_spoil(m, id);
}

void eliminate_dead_struct_members(Job *job)
{
    Module *m = job->m;
    Members members = {m, .is_whole = ARENA_ZEROED(m->temp, bool, m->count)};
    List users = list_code(m);
    FOR_RING (id, m, SECTION_GLOBALS) {
        survey_global(&members, job, id);
        if (info_of(m, id)->kind != KIND_TYPE)
            list_push(m->temp, &users, id);
    }
    for (uint32_t i = 0; i < users.count; i++)
        visit(&members, users.items[i]);
    number_members(&members);
    if (has_debug_info(m))
        spoil_shrunk_types(&members);
    members.renumbers = true;
    for (uint32_t i = 0; i < users.count; i++)
        visit(&members, users.items[i]);
    FOR_RING (id, m, SECTION_DEBUG)
        if (op_of(m, id) == SpvOpMemberName)
            renumber_note(&members, id);
    FOR_RING (id, m, SECTION_GLOBALS)
        if (op_of(m, id) == SpvOpTypeStruct)
            shrink_struct(&members, id);
}
