#include "tools/explain/constants.h"

#include "base/alloc.h"
#include "ir/decorations.h"

#include <stdlib.h>

static Constant describe(const View *view, Id id, uint32_t spec_id, const OptimizeOptions *applied)
{
    const Module *m = &view->m;
    const Inst *inst = inst_at(m, id);
    uint64_t bits = inst->op == SpvOpSpecConstantTrue ? 1 : view_literal(inst->args, inst->count);
    Constant constant = {
        .id = spec_id,
        .place = id,
        .name = view->names[id] ? view->names[id] : "",
        .type = view_type_name(m, inst->type),
        .initial = view_value(m, inst->type, bits),
    };
    if (applied->flags & OPTIMIZE_FREEZE)
        constant.frozen_at = constant.initial;
    for (size_t i = 0; i < applied->spec_count; i++)
        if (applied->spec[i].id == spec_id)
            constant.frozen_at = view_value(m, inst->type, applied->spec[i].bits);
    return constant;
}

static int compare_constants(const void *left, const void *right)
{
    const Constant *a = left;
    const Constant *b = right;
    return a->id != b->id ? (a->id > b->id ? 1 : -1) : (int)a->place - (int)b->place;
}

Constants constants_list(const View *view, const OptimizeOptions *applied)
{
    const Module *m = &view->m;
    Constants list = {0};
    FOR_RING (id, m, SECTION_GLOBALS) {
        bool is_scalar = op_is_scalar_spec_constant(op_of(m, id));
        Id note = is_scalar ? decoration_find(m, id, SpvDecorationSpecId) : 0;
        if (!note || inst_at(m, note)->count < 3)
            continue;
        list.items = alloc_room(list.items, list.count, sizeof *list.items);
        list.items[list.count++] = describe(view, id, inst_at(m, note)->args[2], applied);
    }
    if (list.items)
        qsort(list.items, list.count, sizeof *list.items, compare_constants);
    return list;
}
