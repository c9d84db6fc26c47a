#include "tools/explain/constants.h"

#include "tools/common/alloc.h"

#include <stdlib.h>

static int compare_constants(const void *left, const void *right)
{
    const SpecConstant *a = left;
    const SpecConstant *b = right;
    return a->id != b->id ? (a->id > b->id ? 1 : -1) : (int)a->word - (int)b->word;
}

SpecConstants constants_list(const Input *module)
{
    SpecConstants list;
    if (!spec_constants_find(raw_module(module->bytes, module->size), &list))
        alloc_checked(NULL);
    if (list.items)
        qsort(list.items, list.count, sizeof *list.items, compare_constants);
    return list;
}

static Label name_type(SpecType type)
{
    static const char *const kinds[] = {
        [SPEC_NO_SCALAR] = "other", [SPEC_BOOL] = "bool",   [SPEC_UNSIGNED] = "uint",
        [SPEC_SIGNED] = "int",      [SPEC_FLOAT] = "float", [SPEC_OTHER_FLOAT] = "float",
    };
    bool has_width = type.kind != SPEC_NO_SCALAR && type.kind != SPEC_BOOL;
    Label label;
    snprintf(label.text, sizeof label.text, has_width ? "%s%u" : "%s", kinds[type.kind],
             type.width);
    return label;
}

ConstantText constants_describe(const SpecConstant *constant, const OptimizeOptions *applied)
{
    SpecType type = constant->type;
    ConstantText text = {name_type(type), .initial = spec_value_format(type, constant->initial)};
    if (applied->flags & OPTIMIZE_FREEZE)
        text.frozen_at = text.initial;
    for (size_t i = 0; i < applied->spec_count; i++)
        if (applied->spec[i].id == constant->id)
            text.frozen_at = spec_value_format(type, applied->spec[i].bits);
    return text;
}
