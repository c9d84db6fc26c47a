/* Makes nodes, each with its text. Nothing here is random. */
#include "tests/support/generator/tree.h"
#include "tests/support/support.h"

#include <inttypes.h>
#include <string.h>

static const char *expand(const char *format, const Node *node)
{
    const char *mark = strchr(format, '$');
    if (!mark)
        return format;
    const Node *arg = mark[1] == 'T' ? NULL : node->args[mark[1] - '0'];
    const char *filling = arg ? arg->text : mark[1] == 'T' && node->type ? node->type->name : "";
    return test_format("%.*s%s%s", (int)(mark - format), format, filling, expand(mark + 2, node));
}

Node *node_make(NodeKind kind, const Type *type, const char *format, const Node *const *args)
{
    Node *node = test_alloc(sizeof *node);
    *node = (Node){.kind = kind, .type = type, .constant = args != NULL};
    for (int i = 0; args && i < MOST_ARGS; i++) {
        node->args[i] = args[i];
        node->constant &= !args[i] || args[i]->constant;
    }
    node->text = expand(format, node);
    return node;
}

const Node *node_reworded(const Node *node, const char *format)
{
    return node_make(NODE_SEQUENCE, node->type, format, NODES(node));
}

const Node *node_literal(const Type *type, int64_t value)
{
    if (type->count)
        return node_construct(type, NODES(node_literal(type->members[0], value)));
    value = type_wrap(type, (uint64_t)value);
    bool small = value > (type->domain & UNSIGNED ? -1 : INT32_MIN) && value <= INT32_MAX;
    const char *format = small ? test_format("$T(%" PRId64 ")", value)
                               : test_format("$T(0x%" PRIx64 "ul)", (uint64_t)value);
    Node *node = node_make(NODE_LITERAL, type, format, NODES(NULL));
    node->number = value;
    return node;
}

const char *node_list(const Node *const *nodes)
{
    const char *list = "";
    for (int i = 0; i < MOST_ARGS && nodes[i]; i++)
        list = test_format("%s%s%s", list, i ? ", " : "", nodes[i]->text);
    return list;
}

const Node *node_construct(const Type *type, const Node *const *parts)
{
    return node_make(NODE_CONSTRUCT, type, test_format("$T(%s)", node_list(parts)), parts);
}

static const Node *operation_of_type(Operation operation, const Type *type,
                                     const Node *const *operands)
{
    const Operator *op = &operators[operation];
    const char *format = type->count && op->vector_format ? op->vector_format : op->format;
    Node *node = node_make(NODE_OPERATOR, type, format, operands);
    node->number = operation;
    return node;
}

const Node *node_operator(Operation operation, const Node *const *operands)
{
    const Type *type = operands[0]->type;
    bool compares = operation >= LESS && operation <= NOT_EQUAL;
    return operation_of_type(operation, compares ? type_vector(BOOL, type->size) : type, operands);
}

const Node *node_with_literal(Operation operation, const Node *left, int64_t right)
{
    return node_operator(operation, NODES(left, node_literal(left->type, right)));
}

const Node *node_convert(const Type *type, const Node *value)
{
    if (value->type == type)
        return value;
    /* Only an int is sure to hold the value of a float. */
    if ((value->type->domain & REAL) && (type->domain & INTEGER) && type->scalar != INT)
        value = node_convert(type_vector(INT, type->size), value);
    return operation_of_type(CONVERT, type, NODES(value));
}

const Node *node_member(const Node *whole, int index)
{
    const char *format = test_format(whole->type->domain & STRUCT ? "$0.m%d" : "$0[%d]", index);
    return node_make(NODE_MEMBER, whole->type->members[index], format,
                     NODES(whole, node_literal(type_vector(INT, 1), index)));
}

const Node *node_assign(const Node *place, const Node *value)
{
    return node_make(NODE_ASSIGN, place->type, "$0 = $1", NODES(place, value));
}

const Node *node_then(const Node *first, const Node *second)
{
    return node_make(NODE_SEQUENCE, NULL, "$0$1", NODES(first, second));
}
