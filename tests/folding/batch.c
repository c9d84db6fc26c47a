/* Turns a table of rules into checks at one width, and fills their rows. */
#include "tests/folding/folding.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { OTHER_WIDTHS = 4 };

Type shape_type(Shape shape, char letter)
{
    uint32_t lanes = isupper(letter) ? 1 : shape.lanes;
    switch (letter) {
    case 'b':
    case 'B':
        return (Type){'b', 1, lanes};
    case 'j':
        return (Type){'i', shape.other_width, lanes};
    case 'v':
        return (Type){'u', shape.other_width, lanes};
    case 'g':
        return (Type){'f', shape.other_width, lanes};
    case 'w': {
        uint32_t bits = shape.width * lanes;
        return (Type){'u', shape.other_width,
                      bits % shape.other_width ? 0 : bits / shape.other_width};
    }
    default:
        return (Type){(char)tolower(letter), shape.width, lanes};
    }
}

static bool type_exists(Type type)
{
    return type.lanes >= 1 && type.lanes <= LANES && !(type.kind == 'f' && type.width == 8);
}

static bool applies(const Rule *rule, Shape shape)
{
    bool converts = strpbrk(rule->signature, "jvgw") || strstr(rule->code, "@w");
    bool same_width = shape.other_width == shape.width;
    /* Between integers and floats, equal widths make a conversion too. */
    if (converts ? same_width && !strstr(rule->code, "OpConvert") : !same_width)
        return false;
    if (strstr(rule->code, "@w") && !type_exists(shape_type(shape, 'w')))
        return false;
    return !(rule->flags & (shape.lanes == 1 ? ONLY_VECTOR : ONLY_SCALAR)) &&
           (shape.width == 32 || !(rule->flags & ONLY_32));
}

static bool check_init(Check *check, const Rule *rule, Shape shape)
{
    *check = (Check){.rule = rule, .shape = shape, .result = shape_type(shape, *rule->signature)};
    bool exists = type_exists(check->result);
    for (const char *at = strchr(rule->signature, ' '); at; at = strchr(at + 1, ' ')) {
        uint32_t i = check->operand_count++;
        check->operands[i] = shape_type(shape, at[1]);
        check->fixed[i] = at[2] == '=' ? at + 3 : NULL;
        check->free_count += !check->fixed[i];
        exists = exists && type_exists(check->operands[i]);
    }
    return exists && applies(rule, shape);
}

Row row_of_ordinary_values(const Check *check)
{
    static const double ordinary[OPERANDS][LANES] = {
        {4, 1, 16, 9}, {2, 4, 1, 2}, {5, 8, 7, 3}, {1, 2, 3, 4}};
    Row row = {0};
    for (uint32_t i = 0; i < check->operand_count; i++) {
        Type type = check->operands[i];
        for (uint32_t lane = 0; lane < type.lanes; lane++) {
            double number = check->fixed[i] ? strtod(check->fixed[i], NULL) : ordinary[i][lane];
            bool is_mask = check->fixed[i] && type.kind == 'b';
            row.operands[i].lanes[lane] =
                is_mask ? (uint64_t)(int64_t)number >> lane & 1 : number_bits(type, number);
        }
    }
    return row;
}

/* The first two free operands go through all pairs, and later ones are scattered. */
static uint32_t edge_index(const Check *check, uint32_t row, uint32_t free_operand)
{
    if (check->free_count == 1)
        return row % EDGES;
    if (free_operand < 2)
        return free_operand ? row / PAIRED_EDGES : row % PAIRED_EDGES;
    return ((row + 1) * (free_operand == 2 ? 0x9e3779b1U : 0x85ebca6bU) >> 20) % PAIRED_EDGES;
}

/* Only one lane is at an edge, or hardly any vector could be folded. */
static void fill_rows(const Check *check)
{
    for (uint32_t r = 0; r < ROWS; r++) {
        Row *row = &check->rows[r];
        *row = row_of_ordinary_values(check);
        for (uint32_t i = 0, free_operand = 0; i < check->operand_count; i++) {
            Type type = check->operands[i];
            if (!check->fixed[i])
                row->operands[i].lanes[r / 5 % type.lanes] =
                    edge_value(type, edge_index(check, r, free_operand++));
        }
    }
}

bool row_is_sampled(const Check *check, uint32_t row)
{
    return check->free_count == 1 ? row < EDGES : check->shape.lanes == 1 || row % 3 == 0;
}

Batch batch_create(const Rule *rules, uint32_t width, uint32_t lanes)
{
    size_t rule_count = 0;
    while (rules[rule_count].code)
        rule_count++;
    Batch batch = {.checks = test_alloc(rule_count * OTHER_WIDTHS * sizeof(Check))};
    for (const Rule *rule = rules; rule->code; rule++)
        for (uint32_t other = 8; other <= 64; other *= 2)
            batch.count +=
                check_init(&batch.checks[batch.count], rule, (Shape){width, lanes, other});
    batch.rows = test_alloc(batch.count * ROWS * sizeof(Row));
    for (uint32_t i = 0; i < batch.count; i++) {
        batch.checks[i].rows = batch.rows + i * ROWS;
        fill_rows(&batch.checks[i]);
    }
    return batch;
}
