/* Names, decorations and extensions stand before what decides on them, hence two walks. */
#include "ir/raw_strip.h"

#include <stdlib.h>

#include "ir/raw_edit.h"

enum { FIRST_EXTENDED_OPERAND = 5 };

typedef enum Mark {
    MARK_GOES = 1 << 0,         /* an instruction set that is stripped, or a result of one */
    MARK_NON_SEMANTIC = 1 << 1, /* an instruction set, whose operands are then all ids */
    MARK_STRING = 1 << 2,
    MARK_MAYBE_USED = 1 << 3, /* its number is in an instruction that stays, maybe as a literal */
    MARK_USED = 1 << 4,
} Mark;

typedef struct Stripper {
    bool (*set_goes)(const char *name);
    bool (*stays)(const void *stripper, RawInst inst);
    bool (*knows_op)(uint32_t op); /* NULL counts all as known */

    uint32_t bound;
    uint8_t *marks; /* by id, with a spare one at `bound` for ids out of range */
    bool removes_a_set;
    bool keeps_a_non_semantic_set;
    bool keeps_a_string_decoration;
    bool is_still_used;
} Stripper;

static uint8_t *marks_of(const Stripper *stripper, RawInst inst, uint32_t index)
{
    uint32_t id = raw_word(inst, index);
    return &stripper->marks[id < stripper->bound ? id : stripper->bound];
}

static void mark(Stripper *stripper, RawInst inst, uint32_t index, uint8_t bits)
{
    uint8_t *marks = marks_of(stripper, inst, index);
    *marks |= bits;
    stripper->is_still_used |= (*marks & MARK_GOES) && (*marks & MARK_USED);
}

static void mark_from(Stripper *stripper, RawInst inst, uint32_t first, uint8_t bits)
{
    for (uint32_t i = first; i < inst.length; i++)
        mark(stripper, inst, i, bits);
}

static void note_import(Stripper *stripper, RawInst inst)
{
    RawName name = raw_name(inst);
    if (stripper->set_goes(name.text)) {
        stripper->removes_a_set = true;
        mark(stripper, inst, 1, MARK_GOES);
    } else if (set_is_non_semantic(name.text)) {
        stripper->keeps_a_non_semantic_set = true;
        mark(stripper, inst, 1, MARK_NON_SEMANTIC);
    }
}

static void note_extended(Stripper *stripper, RawInst inst)
{
    uint8_t set = *marks_of(stripper, inst, 3);
    if (set & MARK_GOES)
        mark(stripper, inst, 2, MARK_GOES);
    else
        mark_from(stripper, inst, FIRST_EXTENDED_OPERAND,
                  set & MARK_NON_SEMANTIC ? MARK_USED : MARK_MAYBE_USED);
}

static bool is_reflection(RawInst inst)
{
    bool of_member = inst.op == SpvOpMemberDecorate || inst.op == SpvOpMemberDecorateString;
    uint32_t decoration = raw_word(inst, of_member ? 3 : 2);
    return decoration == SpvDecorationUserSemantic || decoration == SpvDecorationUserTypeGOOGLE ||
           decoration == SpvDecorationCounterBuffer;
}

static void note_instruction(Stripper *stripper, RawInst inst)
{
    if (inst.op == SpvOpExtInstImport)
        note_import(stripper, inst);
    else if (op_is_extended(inst.op))
        note_extended(stripper, inst);
    else if (inst.op == SpvOpString)
        mark(stripper, inst, 1, MARK_STRING);
    else if (inst.op == SpvOpDecorateString || inst.op == SpvOpMemberDecorateString)
        stripper->keeps_a_string_decoration |= !is_reflection(inst);
    else if (inst.op == SpvOpDecorateId)
        mark_from(stripper, inst, 3, MARK_USED);
    else if (inst.op == SpvOpGroupDecorate)
        mark_from(stripper, inst, 2, MARK_USED);
    else if (stripper->knows_op && !stripper->knows_op(inst.op))
        mark_from(stripper, inst, 1, MARK_MAYBE_USED);
}

/* False without memory, or if the id bound is past the limit. The caller frees the marks. */
static bool note_module(Stripper *stripper, RawModule module)
{
    stripper->bound = raw_id_bound(module);
    stripper->marks = stripper->bound <= MAX_ID_BOUND ? calloc(stripper->bound + 1, 1) : NULL;
    if (!stripper->marks)
        return false;
    FOR_RAW_INSTS (inst, module)
        note_instruction(stripper, inst);
    return true;
}

/* The marks of the id that an instruction defines, names or decorates, if that can go; else 0. */
static uint8_t subject_marks(const Stripper *stripper, RawInst inst)
{
    switch (inst.op) {
    case SpvOpExtInstImport:
    case SpvOpString:
    case SpvOpName:
    case SpvOpDecorate:
    case SpvOpDecorateId:
    case SpvOpDecorateString:
        return *marks_of(stripper, inst, 1);
    default:
        return op_is_extended(inst.op) ? *marks_of(stripper, inst, 2) : 0;
    }
}

static bool stays_without_debug_info(const void *context, RawInst inst)
{
    const Stripper *stripper = context;
    uint8_t marks = subject_marks(stripper, inst);
    switch (inst.op) {
    case SpvOpSource:
    case SpvOpSourceContinued:
    case SpvOpSourceExtension:
    case SpvOpName:
    case SpvOpMemberName:
    case SpvOpModuleProcessed:
    case SpvOpLine:
    case SpvOpNoLine:
        return false;
    case SpvOpExtension:
        return !stripper->removes_a_set || stripper->keeps_a_non_semantic_set ||
               !extension_serves_non_semantic_sets(raw_name(inst).text);
    default:
        return marks & MARK_STRING ? marks & (MARK_USED | MARK_MAYBE_USED) : !(marks & MARK_GOES);
    }
}

static bool stays_without_non_semantic(const void *context, RawInst inst)
{
    const Stripper *stripper = context;
    bool subject_stays = !(subject_marks(stripper, inst) & MARK_GOES);
    switch (inst.op) {
    case SpvOpExtension:
        if (raw_string_is(inst, 1, "SPV_GOOGLE_decorate_string"))
            return stripper->keeps_a_string_decoration;
        return !raw_string_is(inst, 1, "SPV_GOOGLE_hlsl_functionality1") &&
               !raw_string_is(inst, 1, "SPV_GOOGLE_user_type") &&
               !extension_serves_non_semantic_sets(raw_name(inst).text);
    case SpvOpDecorate:
    case SpvOpDecorateId:
    case SpvOpDecorateString:
    case SpvOpMemberDecorate:
    case SpvOpMemberDecorateString:
        return subject_stays && !is_reflection(inst);
    default:
        return subject_stays;
    }
}

static StripResult strip(Stripper stripper, void *code, size_t *size)
{
    if (!note_module(&stripper, raw_module(code, *size)))
        return STRIP_NO_MEMORY;
    if (!stripper.is_still_used)
        *size = raw_filter(code, *size, stripper.stays, &stripper);
    free(stripper.marks);
    return stripper.is_still_used ? STRIP_STILL_USED : STRIP_DONE;
}

StripResult raw_strip_debug(void *code, size_t *size, bool (*knows_op)(uint32_t op))
{
    return strip((Stripper){set_is_debug_info, stays_without_debug_info, .knows_op = knows_op},
                 code, size);
}

StripResult raw_strip_non_semantic(void *code, size_t *size)
{
    return strip((Stripper){set_is_non_semantic, .stays = stays_without_non_semantic}, code, size);
}

bool raw_has_debug_info(RawModule module)
{
    Stripper stripper = {.set_goes = set_is_debug_info};
    if (!raw_is_whole(module) || !note_module(&stripper, module))
        return true;
    bool found = false;
    FOR_RAW_INSTS (inst, module)
        found |= !stays_without_debug_info(&stripper, inst);
    free(stripper.marks);
    return found;
}
