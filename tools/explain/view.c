#include "tools/explain/view.h"

#include "base/alloc.h"
#include "ir/constants.h"
#include "ir/decorations.h"
#include "ir/read.h"
#include "tools/common/spec_value.h"

#include <inttypes.h>
#include <stdlib.h>

static void find_names(View *view)
{
    const Module *m = &view->m;
    view->names = ARENA_ZEROED(&view->arena, const char *, m->count);
    FOR_RING (id, m, SECTION_ENTRIES) {
        const Inst *inst = inst_at(m, id);
        if (inst->op == SpvOpEntryPoint)
            view->names[inst->args[1]] = inst_string(inst, inst->id_end);
    }
    FOR_RING (id, m, SECTION_DEBUG) {
        const Inst *inst = inst_at(m, id);
        if (inst->op == SpvOpName && *inst_string(inst, 1) != '\0')
            view->names[inst->args[0]] = inst_string(inst, 1);
    }
}

static bool try_reading(View *view, const void *code, size_t size)
{
    if (setjmp(view->failure.jump))
        return false;
    module_read_unreviewed(&view->m, &view->arena, &view->temp, code, size);
    decorations_index(&view->m);
    find_names(view);
    return true;
}

View *view_open(const void *code, size_t size)
{
    View *view = alloc_array(1, sizeof *view);
    view->arena.failure = view->temp.failure = &view->failure;
    view->readable = try_reading(view, code, size);
    return view;
}

void view_close(View *view)
{
    arena_free(&view->arena);
    arena_free(&view->temp);
    free(view);
}

static bool is_signed(const Module *m, Id type)
{
    return op_of(m, type) == SpvOpTypeInt && inst_at(m, type)->args[1];
}

Label view_type_name(const Module *m, Id type)
{
    Label label = {"bool"};
    const char *integer = is_signed(m, type) ? "int" : "uint";
    if (op_of(m, type) != SpvOpTypeBool)
        snprintf(label.text, sizeof label.text, "%s%u",
                 op_of(m, type) == SpvOpTypeFloat ? "float" : integer,
                 type_declared_width(m, type));
    return label;
}

uint64_t view_literal(const uint32_t *words, uint32_t count)
{
    return (count > 0 ? words[0] : 0) | (count > 1 ? (uint64_t)words[1] << 32 : 0);
}

/* Infinities and NaNs of a half come out as large numbers, which do not read back as those bits. */
static double float_value(uint64_t bits, uint32_t width)
{
    union {
        uint64_t bits;
        double value;
    } wide = {bits};
    union {
        uint32_t bits;
        float value;
    } single = {width == 16 ? (bits & 0x8000) << 16 | (bits & 0x7fff) << 13 : (uint32_t)bits};
    return width == 64 ? wide.value : single.value * (width == 16 ? 0x1p112 : 1);
}

/* With the fewest digits that read back as these bits. False if none do. */
static bool format_float(Label *label, uint64_t bits, uint32_t width)
{
    double value = float_value(bits, width);
    for (int digits = 1; digits <= 17; digits++) {
        snprintf(label->text, sizeof label->text, "%.*g", digits, value);
        bool needless_exponent = strstr(label->text, "e+") && value > -1e9 && value < 1e9;
        uint64_t read = 0;
        if (!needless_exponent &&
            spec_value_read(label->text, (SpecType){SPEC_FLOAT, width}, &read) == SPEC_READ &&
            read == bits)
            return true;
    }
    return false;
}

Label view_value(const Module *m, Id type, uint64_t bits)
{
    Label label;
    uint32_t width = type_declared_width(m, type);
    bits &= width_mask(width);
    bool is_ieee = inst_at(m, type)->count == 1 && (width == 16 || width == 32 || width == 64);
    if (op_of(m, type) == SpvOpTypeBool)
        snprintf(label.text, sizeof label.text, "%s", bits ? "true" : "false");
    else if (is_signed(m, type))
        snprintf(label.text, sizeof label.text, "%" PRId64, sign_extend(bits, width));
    else if (op_of(m, type) != SpvOpTypeFloat)
        snprintf(label.text, sizeof label.text, "%" PRIu64, bits);
    else if (!is_ieee || !format_float(&label, bits, width))
        snprintf(label.text, sizeof label.text, "0x%" PRIx64, bits);
    return label;
}
