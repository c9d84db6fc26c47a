/* Makes a record of each instruction, then turns the module's own ids into record indices. */
#include "ir/read.h"

#include "ir/reader.h"
#include "ir/review.h"

enum { PAGE_BITS = 8, PAGE_SIZE = 1 << PAGE_BITS };

/* From the module's ids to ours. Pages are made on first use, so sparse ids cost little. */
typedef struct IdMap {
    Id **pages;
    uint32_t *source_ids;
    uint32_t bound;
} IdMap;

static IdMap id_map_create(Module *m)
{
    return (IdMap){.pages = ARENA_ZEROED(m->temp, Id *, (m->header[3] >> PAGE_BITS) + 1),
                   .source_ids = ARENA_ZEROED(m->arena, uint32_t, m->count),
                   .bound = m->header[3]};
}

static inline Id *id_map_slot(const Module *m, const IdMap *map, Id user, uint32_t source_id)
{
    if (source_id == 0 || source_id >= map->bound)
        module_reject(m, user, "id %u is out of range (the bound is %u)", source_id, map->bound);
    Id **page = &map->pages[source_id >> PAGE_BITS];
    if (!*page)
        *page = ARENA_ZEROED(m->temp, Id, PAGE_SIZE);
    return &(*page)[source_id % PAGE_SIZE];
}

static inline Id id_map_find(const Module *m, const IdMap *map, Id user, uint32_t source_id)
{
    Id id = *id_map_slot(m, map, user, source_id);
    if (!id)
        module_reject(m, user, "id %u is never defined (is the module cut short?)", source_id);
    return id;
}

static void create_record(Module *m, IdMap *map, Id id, uint32_t *words)
{
    uint32_t op = words[0] & 0xffff;
    if (op >= grammar_op_limit || grammar_ops[op].kind <= KIND_UNREVIEWED)
        review_value(m, GRAMMAR_OPCODE, op);
    const OpInfo *info = &grammar_ops[op];
    uint32_t has_type = info->flags & OP_HAS_TYPE;
    uint32_t has_result = (info->flags & OP_HAS_RESULT) != 0;
    uint32_t leading = 1 + has_type + has_result;
    if (words[0] >> 16 < leading + info->required)
        module_reject(m, id, "%s has too few operands", grammar_op_name(op));

    Inst *inst = inst_at(m, id);
    *inst = (Inst){.op = op,
                   .count = (words[0] >> 16) - leading,
                   .id_end = info->id_end,
                   .holes = info->holes,
                   .args = words + leading,
                   .type = has_type ? words[1] : 0,
                   .next = id,
                   .prev = id};
    if (has_result) {
        Id *slot = id_map_slot(m, map, id, words[leading - 1]);
        if (*slot)
            module_reject(m, id, "id %u is defined twice", words[leading - 1]);
        *slot = id;
        map->source_ids[id] = words[leading - 1];
    }
    if ((inst->count != info->fixed && op != SpvOpSwitch) || op == SpvOpSpecConstantOp)
        read_tail(m, id);
    if (info->kind <= KIND_ENTRY)
        review_declaration(m, id);
}

static uint32_t case_value_words(const Module *m, const IdMap *map, Id id)
{
    Id selector = id_map_find(m, map, id, m->insts[id].args[0]);
    const Inst *type = inst_at(m, selector < id ? type_of(m, selector) : 0);
    if (type->op != SpvOpTypeInt)
        module_reject(m, id, "the selector of OpSwitch is not an integer");
    return type->args[0] > 32 ? 2 : 1;
}

/* Everything else must be defined earlier, which keeps types and values free of cycles. */
static bool may_refer_freely(const Module *m, Id id, Id target)
{
    const Inst *inst = inst_at(m, id);
    switch (inst->op) {
    case SpvOpPhi:
        return true; /* checked when the function ends */
    case SpvOpBranch:
    case SpvOpBranchConditional:
    case SpvOpSwitch:
    case SpvOpLoopMerge:
    case SpvOpSelectionMerge:
        return op_of(m, target) == SpvOpLabel;
    case SpvOpSource:
        return false;
    case SpvOpFunctionCall:
        return op_of(m, target) == SpvOpFunction;
    default:
        break;
    }
    if (grammar_ops[inst->op].kind == KIND_TYPE)
        return op_of(m, target) == SpvOpTypePointer;
    return grammar_ops[inst->op].kind < KIND_TYPE ||
           (inst->id_end && !(inst->holes & 1) && is_debug_import(m, inst->args[0]));
}

static void translate_ids(Module *m, const IdMap *map, const Layout *layout, Id id)
{
    Inst *inst = inst_at(m, id);
    if (grammar_ops[inst->op].flags & OP_HAS_TYPE) {
        inst->type = id_map_find(m, map, id, inst->type);
        if (info_of(m, inst->type)->kind != KIND_TYPE || inst->type > id)
            module_reject(m, id, "the result type of %s is not a type", grammar_op_name(inst->op));
    }
    if (inst->op == SpvOpSwitch)
        read_switch(m, id, case_value_words(m, map, id));

    Id globals_end = layout->first_function ? layout->first_function : id;
    Id locals_start = layout->function ? layout->function->id + 1 : id;
    FOR_ID_ARGS (arg, inst) {
        Id target = *arg = id_map_find(m, map, id, *arg);
        bool in_scope = target < globals_end || target - locals_start < id - locals_start;
        if (!in_scope && !may_refer_freely(m, id, target))
            module_reject(m, id, "id %u is used outside the reach of its definition",
                          map->source_ids[target]);
    }
}

void module_read(Module *m, Arena *arena, Arena *temp, const void *bytes, size_t size)
{
    Frame frame = read_frame(arena, bytes, size);
    module_init(m, arena, temp, frame.instruction_count, frame.has_lines);
    module_add_records(m, frame.instruction_count);
    memcpy(m->header, frame.words, sizeof m->header);
    m->swapped = frame.swapped;
    m->words = frame.words;
    m->word_count = frame.word_count;
    m->read_count = m->count;
    m->functions = ARENA_ARRAY(arena, Function, frame.function_count);

    ArenaMark mark = temp->top;
    IdMap map = id_map_create(m);
    m->source_ids = map.source_ids;
    uint32_t *words = frame.words + HEADER_WORDS;
    for (Id id = FIRST_INSTRUCTION; id < m->read_count; id++, words += words[0] >> 16)
        create_record(m, &map, id, words);

    Layout layout = {.section = SECTION_PREAMBLE};
    for (Id id = FIRST_INSTRUCTION; id < m->read_count; id++) {
        translate_ids(m, &map, &layout, id);
        read_place(m, &layout, id);
    }
    read_finish(m, &layout);
    arena_release(temp, mark);
}
