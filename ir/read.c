/* Makes a record of each instruction. */
#include "ir/read.h"

#include "ir/read_ids.h"
#include "ir/reader.h"
#include "ir/review.h"

typedef struct Reader {
    IdMap map;
    Layout layout;
    const OpShape *shapes; /* grammar_shapes, whose address the loop would otherwise keep forming */
    bool has_other_set;    /* of instructions, which may have literals where ours have ids */
    uint32_t *words;       /* of the next instruction */
    Id id;
    uint32_t places;      /* as read_place() gives them */
    Id *last_with_target; /* in a list of the names and decorations */
} Reader;

static uint32_t case_value_words(const Module *m, const IdMap *map, Id id)
{
    Id selector = id_map_find(map, id, m->insts[id].args[0]);
    const Inst *type = inst_at(m, type_of(m, selector));
    if (type->op != SpvOpTypeInt)
        module_reject(m, id, "the selector of OpSwitch is not an integer");
    return type->args[0] > 32 ? 2 : 1;
}

/* For any instruction, whatever its length. */
static void create_record(Reader *reader)
{
    Module *m = reader->map.m;
    Id id = reader->id;
    Inst *inst = inst_at(m, id);
    uint32_t op = *reader->words & SpvOpCodeMask;
    uint32_t length = *reader->words >> 16;
    if (op >= grammar_op_limit || !(grammar_ops[op].flags & OP_REVIEWED))
        review_value(m, GRAMMAR_OPCODE, op);
    const OpInfo *info = &grammar_ops[op];
    uint32_t leading = grammar_shapes[op].leading;
    if (length < leading + info->required)
        module_reject(m, id, "%s has too few operands", grammar_op_name(op));
    module_note_op(m, op);
    *inst =
        (Inst){op, length - leading, info->id_end, info->holes, .args = reader->words + leading};
    if (op == SpvOpSwitch)
        read_switch(m, id, case_value_words(m, &reader->map, id));
    else if (op == SpvOpExtInst && reader->has_other_set)
        read_extended(m, id, id_map_find(&reader->map, id, inst->args[0]));
    else
        read_tail(m, id);
    if (info->kind <= KIND_ENTRY || op == SpvOpTypeUntypedPointerKHR)
        review_declaration(m, id);
    if (op == SpvOpExtInstImport && id != m->glsl_import && (m->features & FEATURE_UNREVIEWED))
        reader->has_other_set = true;
}

_Static_assert(offsetof(Inst, holes) == 6 && sizeof grammar_shapes->shortest == 8,
               "a shape holds the start of a record");

/* For one that is `extra` words longer than the shortest of its shape. */
static inline void create_usual_record(Inst *inst, const OpShape *shape, uint32_t *words,
                                       size_t extra)
{
    uint64_t shortest, per_word; /* four numbers each, and none carries into the next */
    memcpy(&shortest, &shape->shortest, sizeof shortest);
    memcpy(&per_word, &shape->per_word, sizeof per_word);
    memcpy(inst, &(uint64_t){shortest + extra * per_word}, sizeof shortest);
    inst->args = words + shape->leading;
}

_Noreturn static void reject_type(const IdMap *map, Id id, uint32_t source_id)
{
    if (!source_id)
        id_map_reject_range(map, id, source_id);
    module_reject(map->m, id, "the result type of %s is not a type",
                  grammar_op_name(op_of(map->m, id)));
}

__attribute__((always_inline)) static inline void translate_args(IdMap *map, uint32_t *dense,
                                                                 const Inst *inst, Id id)
{
    if (__builtin_expect(inst->holes, 0)) {
        FOR_ID_ARGS (arg, inst)
            *arg = id_map_translate(map, dense, id, *arg);
    } else {
        for (uint32_t *arg = inst->args, *end = arg + inst->id_end; arg != end; arg++)
            *arg = id_map_translate(map, dense, id, *arg);
    }
}

__attribute__((always_inline)) static inline void
translate(Reader *reader, uint32_t *dense, const OpShape *shape, Inst *inst, size_t id)
{
    IdMap *map = &reader->map;
    uint32_t *args = inst->args;
    inst->type = 0;
    if (shape->leading > 1) {
        if (shape->leading > 2) {
            uint32_t entry = *id_map_entry(map, dense, id, args[-2]);
            if (!(entry & ENTRY_TYPE))
                reject_type(map, id, args[-2]);
            inst->type = entry & ENTRY_ID;
        }
        translate_args(map, dense, inst, id);
        id_map_define(map, dense, id, args[-1], shape->type_bit);
    } else if (shape->place & PLACES_WITH_TARGET) {
        *++reader->last_with_target = id;
    } else {
        translate_args(map, dense, inst, id);
    }
}

static inline OpPlace place_of_variable(const Inst *inst)
{
    return inst->args[0] == SpvStorageClassFunction ? PLACE_LOCAL : PLACE_GLOBAL;
}

/* Links an instruction in if that takes no more than `places` to judge, and updates those. */
__attribute__((always_inline)) static inline bool join(Reader *reader, const OpShape *shape,
                                                       Inst *inst, size_t id, uint32_t *places)
{
    if (__builtin_expect(shape->place & *places, true)) {
        *places = shape->followers;
    } else if (inst->op == SpvOpLabel && *places == PLACE_LABEL) {
        read_label(&reader->layout, inst, id);
        *places = shape->followers;
        return true;
    } else if (inst->op != SpvOpVariable || !(place_of_variable(inst) & *places)) {
        return false;
    }
    Id ring = reader->layout.ring;
    inst->owner = inst->next = ring;
    inst->prev = id - 1;
    inst[-1].next = inst_at(reader->map.m, ring)->prev = id;
    return true;
}

/*
 * Reads on while lengths are usual and instructions join. Gives true if it stopped at one that only
 * needs its place. Most of the reader's time is spent here, so it calls nothing.
 */
__attribute__((noinline)) static bool read_usual(Reader *reader)
{
    Module *m = reader->map.m;
    uint32_t *dense = reader->map.dense;
    if (!dense || reader->has_other_set)
        return false;
    uint32_t *words = reader->words;
    size_t id = reader->id;
    uint32_t places = reader->places;
    bool needs_place = false;
    for (Inst *inst = inst_at(m, id);; words += *words >> 16, id++, inst++) {
        size_t op = *words & SpvOpCodeMask;
        if (op >= OP_SLOTS)
            break;
        const OpShape *shape = &reader->shapes[op];
        size_t extra = (size_t)(*words >> 16) - shape->least_length;
        if (extra >= shape->usual_lengths)
            break;
        create_usual_record(inst, shape, words, extra);
        module_note_op(m, op);
        translate(reader, dense, shape, inst, id);
        needs_place = !join(reader, shape, inst, id, &places);
        if (needs_place)
            break;
    }
    reader->words = words;
    reader->id = id;
    reader->places = places;
    return needs_place;
}

static void place(Reader *reader)
{
    IdMap *map = &reader->map;
    const Inst *inst = inst_at(map->m, reader->id);
    reader->places = read_place(map->m, &reader->layout, reader->id);
    if (inst->op == SpvOpFunction)
        id_map_enter_function(map, reader->id);
    else if (inst->op == SpvOpFunctionEnd)
        id_map_leave_function(map);
}

static void read_instructions(Module *m, Reader *reader)
{
    for (;; reader->words += *reader->words >> 16, reader->id++) {
        if (read_usual(reader)) {
            place(reader);
            continue;
        }
        if (!*reader->words)
            return;
        create_record(reader);
        Inst *inst = inst_at(m, reader->id);
        const OpShape *shape = &grammar_shapes[inst->op];
        translate(reader, reader->map.dense, shape, inst, reader->id);
        if (!join(reader, shape, inst, reader->id, &reader->places))
            place(reader);
    }
}

/* Names and decorations come before their targets, so they were left for last. */
static void finish_targets(IdMap *map, const Id *first, const Id *last)
{
    Module *m = map->m;
    for (const Id *id = first; id <= last; id++) {
        const Inst *inst = inst_at(m, *id);
        inst->args[0] = id_map_defined(map, *id, inst->args[0]);
        if (inst->owner != SECTION_DEBUG)
            continue;
        uint32_t start = inst->op == SpvOpName ? 1 : 2;
        if (start + strlen(inst_string(inst, start)) / 4 + 1 != inst->count)
            read_tail(m, *id); /* which says what is wrong */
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
    Id *with_target = ARENA_ARRAY(temp, Id, m->count);
    Reader reader = {.map = id_map_create(m),
                     .layout = {.section = SECTION_PREAMBLE,
                                .free_label = ARENA_ARRAY(arena, Id, m->count),
                                .takes_libraries = purpose == TO_VALIDATE},
                     .shapes = grammar_shapes,
                     .words = frame.words + HEADER_WORDS,
                     .id = FIRST_INSTRUCTION,
                     .last_with_target = with_target};
    m->source_ids = reader.map.source_ids;
    read_instructions(m, &reader);
    bool has_foreign_uses = id_map_translate_postponed(&reader.map);
    finish_targets(&reader.map, with_target + 1, reader.last_with_target);
    read_finish(m, &reader.layout);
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
