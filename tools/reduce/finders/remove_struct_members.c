/* Removes the members of structs that no instruction picks out, and renumbers the others. */
#include "tools/reduce/common/finder.h"

/* Until the chunk is finished, this bit marks a chosen member among its struct's operands. */
#define DROPPED (1U << 31)

typedef struct Member {
    uint32_t number; /* from now on, or DROPPED */
    bool used;
} Member;

/* For each struct its members; NULL for other ids. */
typedef Member **Members;

static Members number_members(Module *m)
{
    Members members = ARENA_ZEROED(m->temp, Member *, m->count);
    FOR_RING (id, m, SECTION_GLOBALS) {
        Inst *type = inst_at(m, id);
        if (type->op != SpvOpTypeStruct)
            continue;
        members[id] = ARENA_ZEROED(m->temp, Member, type->count + 1);
        for (uint32_t i = 0, kept = 0; i < type->count; i++) {
            members[id][i].number = type->args[i] & DROPPED ? DROPPED : kept++;
            type->args[i] &= ~DROPPED;
        }
    }
    return members;
}

/* The indices of an instruction, which are its args from `first` on. */
typedef struct Path {
    Id type; /* that they start from, or 0 */
    uint32_t first;
    bool of_ids;
} Path;

static Path path_of(const Module *m, const Inst *inst)
{
    switch (inst->op) {
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
        return (Path){type_pointee(m, type_of(m, inst->args[0])), 1, true};
    case SpvOpPtrAccessChain:
    case SpvOpInBoundsPtrAccessChain:
        return (Path){type_pointee(m, type_of(m, inst->args[0])), 2, true};
    case SpvOpArrayLength:
        return (Path){type_pointee(m, type_of(m, inst->args[0])), 1, false};
    case SpvOpCompositeExtract:
        return (Path){type_of(m, inst->args[0]), 1, false};
    case SpvOpCompositeInsert:
        return (Path){inst->type, 2, false};
    default:
        return (Path){0};
    }
}

static bool is_array(const Module *m, Id type)
{
    return op_of(m, type) == SpvOpTypeArray || op_of(m, type) == SpvOpTypeRuntimeArray;
}

/* Marks each member on the way as used, and gives it its new number if it has one. */
static void follow_path(Module *m, Members members, Inst *inst)
{
    Path path = path_of(m, inst);
    Id type = path.type;
    for (uint32_t *arg = inst->args + path.first; arg < inst->args + inst->count; arg++) {
        if (is_array(m, type)) {
            type = operand(m, type, 0);
            continue;
        }
        uint32_t index = *arg;
        if (!members[type] || (path.of_ids && !constant_index(m, *arg, &index)) ||
            index >= m->insts[type].count)
            return;
        Member *member = &members[type][index];
        member->used = true;
        if (member->number != index)
            *arg =
                path.of_ids ? constant_scalar(m, type_of(m, *arg), member->number) : member->number;
        type = operand(m, type, index);
    }
}

/* Others, such as OpCopyLogical and OpIAddCarry, rely on the members being what they are. */
static bool takes_any_struct(const Module *m, Id id)
{
    switch (op_of(m, id)) {
    case SpvOpUndef:
    case SpvOpConstantNull:
    case SpvOpConstantComposite:
    case SpvOpSpecConstantComposite:
    case SpvOpCompositeConstruct:
    case SpvOpCompositeExtract:
    case SpvOpCompositeInsert:
    case SpvOpCopyObject:
    case SpvOpSelect:
    case SpvOpFunctionCall:
    case SpvOpReturnValue:
    case SpvOpDecorate:
    case SpvOpDecorateString:
    case SpvOpMemberDecorate:
    case SpvOpMemberDecorateString:
        return true;
    case SpvOpExtInst:
        return false;
    default:
        return info_of(m, id)->kind == KIND_SPECIAL || info_of(m, id)->kind == KIND_TYPE ||
               info_of(m, id)->kind == KIND_DEBUG;
    }
}

/* Marks in the scratch table the types that must stay as they are. */
static void mark_rigid_types(Module *m)
{
    for (Id id = FIRST_INSTRUCTION; id < m->count; id++) {
        if (!is_present(m, id) || takes_any_struct(m, id))
            continue;
        m->scratch[type_of(m, id)] = true;
        FOR_ID_ARGS (arg, inst_at(m, id))
            m->scratch[type_of(m, *arg) ? type_of(m, *arg) : *arg] = true;
    }
    for (Id id = m->insts[SECTION_GLOBALS].prev; id != SECTION_GLOBALS; id = m->insts[id].prev)
        if (m->scratch[id] && (is_array(m, id) || op_of(m, id) == SpvOpTypeStruct))
            FOR_ID_ARGS (part, inst_at(m, id))
                m->scratch[*part] = true;
}

/* Last members first, since their loss renumbers nothing. */
static void find(Search *search)
{
    Module *m = search->m;
    Members members = number_members(m);
    mark_rigid_types(m);
    for (Id id = FIRST_INSTRUCTION; id < m->count; id++)
        follow_path(m, members, inst_at(m, id));
    FOR_RING (id, m, SECTION_GLOBALS)
        if (members[id] && !m->scratch[id] && m->insts[id].count > 1)
            for (uint32_t i = m->insts[id].count; i-- > 0;)
                if (!members[id][i].used)
                    search_add(search, id, i);
}

/* One member stays: an empty block is no block of built-ins, and drivers seldom meet one. */
static bool apply(Module *m, Opportunity opportunity)
{
    Inst *type = inst_at(m, opportunity.subject);
    if (m->scratch[opportunity.subject] + 1 == type->count)
        return false;
    m->scratch[opportunity.subject]++;
    type->args[opportunity.detail] |= DROPPED;
    return true;
}

/* For an instruction that has one operand for each member of `type`. */
static void drop_operands(Module *m, Members members, Id type, Inst *inst)
{
    if (!members[type] || inst->count != m->insts[type].count)
        return;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < inst->count; i++)
        if (members[type][i].number != DROPPED)
            inst->args[kept++] = inst->args[i];
    inst->count = inst->id_end = kept;
}

static void renumber_note(Module *m, Members members, Id id)
{
    uint32_t *args = m->insts[id].args;
    if (!members[args[0]] || args[1] >= m->insts[args[0]].count)
        return;
    args[1] = members[args[0]][args[1]].number;
    if (args[1] == DROPPED)
        inst_remove(m, id);
}

static void finish(const Search *search)
{
    Module *m = search->m;
    Members members = number_members(m);
    Id end = m->count;
    for (Id id = FIRST_INSTRUCTION; id < end; id++) {
        Inst *inst = inst_at(m, id);
        if (inst->op == SpvOpMemberName || is_member_decoration(inst))
            renumber_note(m, members, id);
        else if (inst->op == SpvOpCompositeConstruct || inst->op == SpvOpConstantComposite ||
                 inst->op == SpvOpSpecConstantComposite)
            drop_operands(m, members, inst->type, inst);
        else
            follow_path(m, members, inst);
    }
    for (Id id = FIRST_INSTRUCTION; id < end; id++)
        drop_operands(m, members, id, inst_at(m, id));
}

const Finder finder_remove_struct_members = {
    .name = "remove-struct-members",
    .summary = "remove a member of a struct that nothing picks out",
    .flags = FINDER_GLOBAL | FINDER_SIMPLIFIES,
    .find = find,
    .apply = apply,
    .finish = finish,
};
