/* Makes a record of each instruction, and turns the module's own ids into record indices. */
#include "ir/read.h"

#include "ir/cfg.h"
#include "ir/reader.h"
#include "ir/review.h"
#include "ir/types.h"

enum { PAGE_BITS = 8, PAGE_SIZE = 1 << PAGE_BITS, FIRST_POSTPONED = 1024 };

/* From the module's ids to ours. Ids beyond what its size explains go to pages that are made on
 * first use, so sparse ids cost little. */
typedef struct IdMap {
    Id *dense; /* for ids from 1 */
    uint32_t dense_count;
    Id **pages;
    uint32_t *source_ids;
    List postponed; /* triples: an instruction, one of its args, and the id that stood there */
} IdMap;

static IdMap id_map_create(Module *m)
{
    uint32_t bound = m->header[3];
    uint32_t last_id = bound ? bound - 1 : 0;
    uint32_t dense_count = last_id < m->word_count ? last_id : m->word_count;
    return (IdMap){.dense = ARENA_ZEROED(m->temp, Id, dense_count),
                   .dense_count = dense_count,
                   .pages = ARENA_ZEROED(m->temp, Id *, (bound >> PAGE_BITS) + 1),
                   .postponed = list_with_room(m->temp, FIRST_POSTPONED),
                   .source_ids = ARENA_ZEROED(m->arena, uint32_t, m->count)};
}

static Id *sparse_slot(const Module *m, Id **pages, Id user, uint32_t source_id)
{
    if (source_id == 0 || source_id >= m->header[3])
        module_reject(m, user, "id %u is out of range (the bound is %u)", source_id, m->header[3]);
    Id **page = &pages[source_id >> PAGE_BITS];
    if (!*page)
        *page = ARENA_ZEROED(m->temp, Id, PAGE_SIZE);
    return &(*page)[source_id % PAGE_SIZE];
}

static inline Id *id_map_slot(const Module *m, const IdMap *map, Id user, uint32_t source_id)
{
    uint32_t index = source_id - 1; /* 0 wraps round, and is rejected with the sparse ones */
    return index < map->dense_count ? &map->dense[index]
                                    : sparse_slot(m, map->pages, user, source_id);
}

static uint32_t case_value_words(const Module *m, const IdMap *map, Id id)
{
    Id selector = *id_map_slot(m, map, id, m->insts[id].args[0]);
    const Inst *type = inst_at(m, type_of(m, selector));
    if (type->op != SpvOpTypeInt)
        module_reject(m, id, "the selector of OpSwitch is not an integer");
    return type->args[0] > 32 ? 2 : 1;
}

/* For an instruction that has no usual length; see OpShape. */
static void read_unusual(Module *m, const IdMap *map, Id id, uint32_t length)
{
    const Inst *inst = inst_at(m, id);
    const OpInfo *info = &grammar_ops[inst->op];
    if (!(info->flags & OP_REVIEWED))
        review_value(m, GRAMMAR_OPCODE, inst->op);
    if (length < grammar_shapes[inst->op].least_length)
        module_reject(m, id, "%s has too few operands", grammar_op_name(inst->op));
    if (inst->op == SpvOpSwitch)
        read_switch(m, id, case_value_words(m, map, id));
    else if (inst->op == SpvOpExtInst && (m->features & FEATURE_UNREVIEWED))
        read_extended(m, id, *id_map_slot(m, map, id, inst->args[0]));
    else
        read_tail(m, id);
    if (info->kind <= KIND_ENTRY || inst->op == SpvOpTypeUntypedPointerKHR)
        review_declaration(m, id);
}

static inline const OpShape *create_record(Module *m, const IdMap *map, Inst *inst, Id id,
                                           uint32_t *words)
{
    uint32_t op = words[0] & 0xffff;
    uint32_t length = words[0] >> 16;
    if (op >= grammar_op_limit)
        review_value(m, GRAMMAR_OPCODE, op);
    const OpShape *shape = &grammar_shapes[op];
    module_note_op(m, op);
    inst->op = op;
    inst->count = length - shape->leading;
    inst->holes = shape->holes;
    inst->args = words + shape->leading;
    inst->type = 0;
    uint32_t extra = length - shape->least_length;
    if (__builtin_expect(extra < shape->usual_lengths, true)) {
        inst->id_end = shape->id_end + (extra & shape->id_tail);
    } else {
        inst->id_end = shape->id_end;
        read_unusual(m, map, id, length);
    }
    return shape;
}

static inline void translate_type(Module *m, const IdMap *map, Inst *inst, Id id)
{
    inst->type = *id_map_slot(m, map, id, inst->args[-2]);
    if (info_of(m, inst->type)->kind != KIND_TYPE)
        module_reject(m, id, "the result type of %s is not a type", grammar_op_name(inst->op));
}

static void postpone(Module *m, IdMap *map, Id id, Id *arg)
{
    list_push(m->temp, &map->postponed, id);
    list_push(m->temp, &map->postponed, arg - m->insts[id].args);
    list_push(m->temp, &map->postponed, *arg);
    *arg = 0;
}

/* Ids that are not defined yet, or belong to an earlier function, are judged at the end. */
static inline void translate_args(Module *m, IdMap *map, const Layout *layout, const Inst *inst,
                                  Id id)
{
    FOR_ID_ARGS (arg, inst) {
        Id target = *id_map_slot(m, map, id, *arg);
        if (__builtin_expect(target && target - layout->first_function >= layout->foreign_count, 1))
            *arg = target;
        else
            postpone(m, map, id, arg);
    }
}

static inline void define(Module *m, const IdMap *map, Id id, uint32_t source_id)
{
    Id *slot = id_map_slot(m, map, id, source_id);
    if (*slot)
        module_reject(m, id, "id %u is defined twice", source_id);
    *slot = id;
    map->source_ids[id] = source_id;
}

static inline void check_name(Module *m, const Inst *inst, Id id)
{
    if (string_end(inst, inst->op == SpvOpName ? 1 : 2) != inst->count - 1U)
        read_tail(m, id); /* which says what is wrong */
}

static void read_instructions(Module *m, IdMap *map, Layout *layout)
{
    uint32_t *words = m->words + HEADER_WORDS;
    Inst *inst = inst_at(m, FIRST_INSTRUCTION);
    for (Id id = FIRST_INSTRUCTION, end = m->count; id < end; id++, inst++) {
        uint32_t length = words[0] >> 16;
        const OpShape *shape = create_record(m, map, inst, id, words);
        words += length;
        if (shape->place < PLACE_NAMES) {
            if (shape->leading == 3)
                translate_type(m, map, inst, id);
            translate_args(m, map, layout, inst, id);
            if (shape->leading > 1)
                define(m, map, id, inst->args[-1]);
        } else if (shape->place == PLACE_NAMES) {
            check_name(m, inst, id);
        }
        if (shape->place == layout->place)
            read_append(m, layout, inst, id);
        else
            read_place(m, layout, id);
    }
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

static inline Id defined_id(const Module *m, const IdMap *map, Id user, uint32_t source_id)
{
    Id id = *id_map_slot(m, map, user, source_id);
    if (!id)
        module_reject(m, user, "id %u is never defined (is the module cut short?)", source_id);
    return id;
}

static bool is_foreign_value(const Module *m, Id user, Id target)
{
    return is_in_block(m, target) && is_in_block(m, user) && !is_metadata(m, user) &&
           function_around(m, target) != function_around(m, user) &&
           (target < user || op_of(m, user) == SpvOpPhi);
}

/* Gives whether some function uses a value of another. */
static bool translate_postponed(Module *m, const IdMap *map)
{
    bool has_foreign_uses = false;
    for (uint32_t i = 0; i < map->postponed.count; i += 3) {
        Id id = map->postponed.items[i];
        uint32_t index = map->postponed.items[i + 1];
        uint32_t source_id = map->postponed.items[i + 2];
        Id target = defined_id(m, map, id, source_id);
        if (is_foreign_value(m, id, target))
            has_foreign_uses = true;
        else if (!may_refer_freely(m, id, index, target))
            module_reject(m, id, OUTSIDE_ITS_REACH, source_id);
        m->insts[id].args[index] = target;
    }
    return has_foreign_uses;
}

/* Names and decorations come before their targets, so they were left for last. */
static void translate_targets(Module *m, const IdMap *map)
{
    Id last = m->insts[SECTION_ANNOTATIONS].prev;
    if (last == SECTION_ANNOTATIONS)
        last = m->insts[SECTION_DEBUG].prev;
    for (Id id = m->insts[SECTION_ENTRIES].prev + 1; id <= last; id++) {
        const Inst *inst = inst_at(m, id);
        if (grammar_shapes[inst->op].place >= PLACE_NAMES)
            inst->args[0] = defined_id(m, map, id, inst->args[0]);
    }
}

typedef enum Purpose { TO_OPTIMIZE, TO_INSPECT, TO_VALIDATE } Purpose;

static void read_module(Module *m, Arena *arena, Arena *temp, const void *bytes, size_t size,
                        Purpose purpose)
{
    Frame frame = read_frame(arena, bytes, size);
    module_init(m, arena, temp, frame.instruction_count, false);
    module_add_records(m, frame.instruction_count);
    module_allow_work(m, frame.word_count);
    memcpy(m->header, frame.words, sizeof m->header);
    m->takes_unreviewed = purpose != TO_OPTIMIZE;
    m->swapped = frame.swapped;
    m->words = frame.words;
    m->word_count = frame.word_count;
    m->read_count = m->count;

    ArenaMark mark = temp->top;
    IdMap map = id_map_create(m);
    m->source_ids = map.source_ids;
    Layout layout = {
        .section = SECTION_PREAMBLE, .place = NO_PLACE, .takes_libraries = purpose == TO_VALIDATE};
    read_instructions(m, &map, &layout);
    bool has_foreign_uses = translate_postponed(m, &map);
    translate_targets(m, &map);
    read_finish(m, &layout);
    if (has_foreign_uses && purpose != TO_VALIDATE)
        read_drop_foreign_uses(m);
    arena_release(temp, mark);
}

void module_read(Module *m, Arena *arena, Arena *temp, const void *bytes, size_t size)
{
    read_module(m, arena, temp, bytes, size, TO_OPTIMIZE);
}

void module_read_unreviewed(Module *m, Arena *arena, Arena *temp, const void *bytes, size_t size)
{
    read_module(m, arena, temp, bytes, size, TO_INSPECT);
}

void module_read_to_validate(Module *m, Arena *arena, Arena *temp, const void *bytes, size_t size)
{
    read_module(m, arena, temp, bytes, size, TO_VALIDATE);
}
