#include "ir/read_ids.h"

#include "ir/cfg.h"
#include "ir/reader.h"
#include "ir/review.h"
#include "ir/types.h"

/* Up to this bound, clearing an entry for each id costs less than looking in pages. It covers small
 * modules that were numbered by hash, as spirv-remap does it. */
enum { IDS_PER_WORD = 16, SPARE_IDS = 32768 };

enum { PAGE_SIZE = 256 };

IdMap id_map_create(Module *m)
{
    IdMap map = {
        .m = m, .bound = m->header[3], .scope_bit = ENTRY_GLOBAL, .last_hidden = ENTRY_OF_ZERO};
    if (map.bound <= (size_t)m->word_count * IDS_PER_WORD + SPARE_IDS)
        map.dense = ARENA_ZEROED(m->temp, uint32_t, map.bound + 1);
    else
        map.pages = ARENA_ZEROED(m->temp, uint32_t *, map.bound / PAGE_SIZE + 1);
    *(map.dense ? map.dense : id_map_sparse_entry(&map, 0)) = ENTRY_OF_ZERO;
    map.source_ids = ARENA_ZEROED(m->arena, uint32_t, m->count);
    map.postponed = map.postponed_end = ARENA_ARRAY(m->temp, Postponed, m->word_count);
    return map;
}

uint32_t *id_map_sparse_entry(const IdMap *map, uint32_t source_id)
{
    uint32_t **page = &map->pages[source_id / PAGE_SIZE];
    if (!*page)
        *page = ARENA_ZEROED(map->m->temp, uint32_t, PAGE_SIZE);
    return &(*page)[source_id % PAGE_SIZE];
}

void id_map_reject_range(const IdMap *map, Id user, uint32_t source_id)
{
    module_reject(map->m, user, "id %u is out of range (the bound is %u)", source_id,
                  map->m->header[3]);
}

void id_map_reject(const IdMap *map, Id user, uint32_t source_id, const char *cause)
{
    if (!source_id)
        id_map_reject_range(map, user, source_id);
    module_reject(map->m, user, "id %u %s", source_id, cause);
}

static bool enqueues_kernel(SpvOp op)
{
    return (op >= SpvOpEnqueueKernel && op <= SpvOpGetKernelPreferredWorkGroupSizeMultiple) ||
           op == SpvOpGetKernelLocalSizeForSubgroupCount || op == SpvOpGetKernelMaxNumSubgroups;
}

/* Everything else must be defined earlier, which keeps types and values free of cycles. Nothing
 * outside a function may need one of its ids: passes keep their tables function by function. */
static bool may_refer_freely(const Module *m, Id id, uint32_t index, Id target)
{
    const Inst *inst = inst_at(m, id);
    switch (inst->op) {
    case SpvOpPhi:
        return true; /* read_finish() checks it */
    case SpvOpBranchConditional:
    case SpvOpSwitch:
        return index > 0 && op_of(m, target) == SpvOpLabel;
    case SpvOpBranch:
    case SpvOpLoopMerge:
    case SpvOpSelectionMerge:
        return op_of(m, target) == SpvOpLabel;
    case SpvOpDecorateId:
    case SpvOpMemberDecorateIdEXT:
    case SpvOpExecutionModeId:
        return index == 0 || is_shared_value(m, target);
    case SpvOpSource:
        return false;
    case SpvOpFunctionCall:
        return op_of(m, target) == SpvOpFunction;
    default:
        break;
    }
    if ((grammar_ops[inst->op].flags & OP_TAKES_FUNCTION) || enqueues_kernel(inst->op))
        return op_of(m, target) == SpvOpFunction;
    if (grammar_ops[inst->op].kind == KIND_TYPE)
        return type_is_pointer(m, target) ||
               (inst->op == SpvOpTypeForwardPointer && !(info_of(m, target)->flags & OP_REVIEWED));
    return grammar_ops[inst->op].kind < KIND_TYPE || is_metadata(m, id);
}

static bool is_foreign_value(const Module *m, Id user, Id target)
{
    return is_in_block(m, target) && is_in_block(m, user) && !is_metadata(m, user) &&
           function_around(m, target) != function_around(m, user) &&
           (target < user || op_of(m, user) == SpvOpPhi);
}

bool id_map_translate_postponed(const IdMap *map)
{
    bool has_foreign_uses = false;
    const Module *m = map->m;
    Id user = 0;
    uint32_t index = 0;
    for (const Postponed *use = map->postponed; use < map->postponed_end; use++) {
        /* They were postponed in order, so it is the next id among its user's args that is 0. */
        index = use->user == user ? index : 0;
        user = use->user;
        const Inst *inst = inst_at(m, user);
        while (inst->args[index] || !arg_is_id(inst, index))
            index++;
        Id target = id_map_defined(map, user, use->source_id);
        if (is_foreign_value(m, user, target))
            has_foreign_uses = true;
        else if (!may_refer_freely(m, user, index, target))
            module_reject(m, user, OUTSIDE_ITS_REACH, use->source_id);
        inst->args[index] = target;
    }
    return has_foreign_uses;
}
