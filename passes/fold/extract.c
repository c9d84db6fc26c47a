/* eliminate-insert-extract: follows an extract back to where its member was put. */
#include "passes/fold/rules.h"

/* Each extract adds this much to the walk's budget of steps, which keeps long chains linear. */
enum { STEPS_PER_EXTRACT = 32 };

/* The wanted value is `composite` indexed by `path`. */
typedef struct Search {
    Id composite;
    Args path;
    uint32_t lane; /* room for a path of one index */
} Search;

static void descend(Search *search, Id member, uint32_t indices)
{
    search->composite = member;
    search->path.words += indices;
    search->path.count -= indices;
}

static void pick_lane(Search *search, Id vector, uint32_t lane)
{
    search->composite = vector;
    search->lane = lane;
    search->path = (Args){&search->lane, 1};
}

static bool through_insert(const Module *m, Search *search)
{
    Id insert = search->composite;
    Args written = args_from(inst_at(m, insert), 2);
    for (uint32_t i = 0; i < written.count; i++) {
        if (i == search->path.count)
            return false; /* it changed a part of what is wanted */
        if (written.words[i] != search->path.words[i]) {
            search->composite = operand(m, insert, 1);
            return true;
        }
    }
    descend(search, operand(m, insert, 0), written.count);
    return true;
}

static bool through_construct(const Module *m, Search *search)
{
    Id construct = search->composite;
    const Inst *inst = inst_at(m, construct);
    uint32_t index = search->path.words[0];
    if (inst->count == type_member_count(m, inst->type) && index < inst->count) {
        descend(search, operand(m, construct, index), 1);
        return true;
    }
    /* A vector may be made of smaller vectors. */
    for (uint32_t i = 0; i < type_lanes(m, inst->type) && i < inst->count; i++) {
        Id part = operand(m, construct, i);
        uint32_t lanes = type_lanes(m, type_of(m, part));
        if (index < lanes)
            pick_lane(search, part, index);
        else if (index == 0)
            descend(search, part, 1);
        if (search->composite != construct)
            return true;
        index -= lanes ? lanes : 1;
    }
    return false;
}

static bool through_shuffle(Module *m, Search *search)
{
    Id shuffle = search->composite;
    const Inst *inst = inst_at(m, shuffle);
    if (search->path.words[0] >= inst->count - 2U)
        return false;
    uint32_t lane = inst->args[2 + search->path.words[0]];
    uint32_t first_lanes = type_member_count(m, type_of(m, operand(m, shuffle, 0)));
    if (lane == UNDEFINED_LANE)
        descend(search, intern_undef(m, type_scalar(m, inst->type)), 1);
    else if (lane < first_lanes)
        pick_lane(search, operand(m, shuffle, 0), lane);
    else
        pick_lane(search, operand(m, shuffle, 1), lane - first_lanes);
    return true;
}

static bool step(Module *m, Search *search, Id wanted_type)
{
    switch (op_of(m, search->composite)) {
    case SpvOpCompositeInsert:
        return through_insert(m, search);
    case SpvOpCompositeConstruct:
        return through_construct(m, search);
    case SpvOpVectorShuffle:
        return through_shuffle(m, search);
    case SpvOpCopyLogical: /* changes the types of aggregates, but not of what they end in */
        if (type_is_aggregate(m, wanted_type))
            return false;
        search->composite = operand(m, search->composite, 0);
        return true;
    default:
        break;
    }
    Id member = is_global(m, search->composite)
                    ? constant_member(m, search->composite, search->path.words[0])
                    : 0;
    if (member)
        descend(search, member, 1);
    return member != 0;
}

Id fold_extract(Module *m, Id id, uint32_t *steps_left)
{
    const Inst *inst = inst_at(m, id);
    Search search = {.composite = inst->args[0], .path = args_from(inst, 1)};
    if (search.path.count > MAX_INDICES)
        return 0; /* a step may compare them all */
    for (*steps_left += STEPS_PER_EXTRACT; search.path.count && *steps_left; --*steps_left)
        if (has_trait(m, search.composite, TRAIT_NON_UNIFORM) || !step(m, &search, inst->type))
            break;
    if (search.path.count == 0)
        return type_of(m, search.composite) == inst->type ? search.composite : 0;
    if (search.composite == inst->args[0])
        return 0;
    inst_rewrite(m, id, SpvOpCompositeExtract, args_join(m, ARGS(search.composite), search.path));
    return id;
}
