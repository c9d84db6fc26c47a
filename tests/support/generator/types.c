/* The types of GLSL. Equal scalar, vector and matrix types have equal addresses. */
#include "tests/support/generator/tree.h"
#include "tests/support/support.h"

#include <string.h>

static const struct {
    const char *name;
    const char *prefix;
    unsigned domain;
    int width;
} scalars[SCALAR_COUNT] = {
    [BOOL] = {"bool", "b", LOGICAL, 32},          [INT] = {"int", "i", SIGNED | WORD, 32},
    [UINT] = {"uint", "u", UNSIGNED | WORD, 32},  [INT8] = {"int8_t", "i8", SIGNED, 8},
    [UINT8] = {"uint8_t", "u8", UNSIGNED, 8},     [INT16] = {"int16_t", "i16", SIGNED, 16},
    [UINT16] = {"uint16_t", "u16", UNSIGNED, 16}, [INT64] = {"int64_t", "i64", SIGNED, 64},
    [UINT64] = {"uint64_t", "u64", UNSIGNED, 64}, [FLOAT] = {"float", "", REAL, 32},
    [DOUBLE] = {"double", "d", REAL, 64},
};

static Type repeated(const char *name, const Type *member, int count)
{
    Type type = *member;
    type.name = name;
    type.size *= count;
    type.count = count;
    for (int i = 0; i < count; i++)
        type.members[i] = member;
    return type;
}

const Type *type_vector(Scalar scalar, int size)
{
    static Type vectors[SCALAR_COUNT][MOST_ARGS + 1];
    Type *type = &vectors[scalar][size];
    if (!type->name && size == 1)
        *type = (Type){scalars[scalar].name, scalars[scalar].domain, scalar, scalars[scalar].width,
                       .size = 1};
    if (!type->name)
        *type = repeated(test_format("%svec%d", scalars[scalar].prefix, size),
                         type_vector(scalar, 1), size);
    return type;
}

const Type *type_matrix(Scalar scalar, int columns, int rows)
{
    static Type matrices[SCALAR_COUNT][MOST_ARGS + 1][MOST_ARGS + 1];
    if (columns == 1 || rows == 1)
        return type_vector(scalar, columns * rows);
    Type *type = &matrices[scalar][columns][rows];
    if (!type->name) {
        *type = repeated(test_format("%smat%dx%d", scalars[scalar].prefix, columns, rows),
                         type_vector(scalar, rows), columns);
        type->domain = MATRIX;
    }
    return type;
}

const Type *type_array(const Type *element, int count)
{
    int base = (int)strcspn(element->name, "[");
    const char *name = test_format("%.*s[%d]%s", base, element->name, count, element->name + base);
    Type *type = test_alloc(sizeof *type);
    *type = repeated(name, element, count);
    type->domain = ARRAY;
    return type;
}

int64_t type_wrap(const Type *type, uint64_t bits)
{
    int spare = 64 - type->width;
    if (type->domain & LOGICAL)
        return bits != 0;
    if (type->domain & SIGNED)
        return (int64_t)(bits << spare) >> spare;
    return (int64_t)(type->domain & UNSIGNED ? bits << spare >> spare : bits);
}
