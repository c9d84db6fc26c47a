/* A generated shader as a tree. Each node has its GLSL text and can be evaluated. */
#ifndef SPVCACHE_TESTS_SUPPORT_GENERATOR_TREE_H
#define SPVCACHE_TESTS_SUPPORT_GENERATOR_TREE_H

#include "tests/support/generator/shader.h"

enum { MOST_ARGS = 4, MOST_SCALARS = 16, MOST_PHASES = 8 };

// clang-format off
typedef enum Scalar {
    BOOL, INT, UINT, INT8, UINT8, INT16, UINT16, INT64, UINT64, FLOAT, DOUBLE, SCALAR_COUNT
} Scalar;
// clang-format on

/* What a type is, and thereby which operators take it. */
typedef enum Domain {
    LOGICAL = 1 << 0,
    SIGNED = 1 << 1,
    UNSIGNED = 1 << 2,
    REAL = 1 << 3,
    MATRIX = 1 << 4,
    ARRAY = 1 << 5,
    STRUCT = 1 << 6,
    WORD = 1 << 7, /* a 32-bit integer, besides being signed or unsigned */
    INTEGER = SIGNED | UNSIGNED,
    NUMBER = INTEGER | REAL,
    PLAIN = NUMBER | LOGICAL, /* a scalar or a vector */
} Domain;

typedef struct Type {
    const char *name;
    unsigned domain;
    Scalar scalar; /* of a scalar, vector or matrix */
    int width;     /* of that scalar, in bits */
    int size;      /* in scalars */
    int count;     /* of members; 0 for a scalar */
    const struct Type *members[MOST_ARGS];
} Type;

/* Each scalar is extended to 64 bits by its sign. Floats are whole numbers, and held as such. */
typedef struct Value {
    int64_t at[MOST_SCALARS];
} Value;

// clang-format off
typedef enum Operation {
    ADD, SUBTRACT, MULTIPLY, AND, OR, XOR, DIVIDE, REMAINDER, SHIFT_LEFT, SHIFT_RIGHT, NEGATE,
    COMPLEMENT, NOT, LESS, LESS_EQUAL, GREATER, GREATER_EQUAL, EQUAL, NOT_EQUAL,
    /* The rest are no operations on specialization constants. */
    MINIMUM, MAXIMUM, CLAMP, ABSOLUTE, SIGN, SELECT, MULTIPLY_ADD, STEP, FLOOR, CEILING, TRUNCATE,
    BIT_COUNT, LOWEST_BIT, BIT_EXTRACT, BIT_INSERT, MATRIX_MULTIPLY,
    CONVERT, OPERATION_COUNT
} Operation;
// clang-format on

/* An operation on each component. In a format, $0 to $3 are operands and $T is the type. */
typedef struct Operator {
    unsigned domains;
    int arity;
    const char *format;
    const char *vector_format; /* if it differs */
} Operator;

typedef enum NodeKind {
    NODE_LITERAL,   /* `number` */
    NODE_VARIABLE,  /* at the address `number` */
    NODE_NEIGHBOUR, /* the variable args[0] of the invocation args[1] */
    NODE_MEMBER,    /* whole, index */
    NODE_SWIZZLE,   /* vector; `number` has two bits for each component */
    NODE_CONSTRUCT, /* the parts */
    NODE_OPERATOR,  /* the operands of the Operation `number`; scalars are repeated */
    NODE_SAME,      /* whether two values are equal */
    NODE_PRODUCT,   /* of two matrices, vectors being such; `number` is the inner dimension */
    NODE_TRANSPOSE,
    NODE_REPACK,   /* the same bits as other unsigned integers */
    NODE_CHOICE,   /* condition, then, else: for `if`, `?:`, `&&` and `||` */
    NODE_CALL,     /* the arguments of `callee` */
    NODE_ASSIGN,   /* place, value */
    NODE_SEQUENCE, /* yields its last part */
    NODE_LOOP,     /* condition before, body, step, condition after */
    NODE_SWITCH,   /* selector, first case */
    NODE_CASE,     /* body, next case; `number` is its label, or DEFAULT_LABEL */
    NODE_BREAK,
    NODE_CONTINUE,
    NODE_RETURN, /* value */
} NodeKind;

enum { DEFAULT_LABEL = -1 };

typedef struct Node {
    NodeKind kind;
    const Type *type; /* NULL for a statement */
    const char *text;
    bool constant; /* to glslang, which would fold an operation on it */
    int64_t number;
    const struct Node *args[MOST_ARGS]; /* NULL where a part is left out */
    const struct Function *callee;
} Node;

typedef enum Direction { IN, INOUT, OUT } Direction;

typedef struct Function {
    const char *name;
    const Type *result; /* NULL for void */
    bool pure;          /* writes only its own variables, so it may be called anywhere */
    int cost;           /* in nodes, once inlined */
    int count;
    const Node *parameters[MOST_ARGS];
    Direction directions[MOST_ARGS];
    const Node *body;
} Function;

/* Without recursion, every variable has one address in the memory of an invocation. */
typedef struct Program {
    int memory_size;
    int64_t inputs;      /* the address of the uniform block */
    const Node *lane;    /* the variable that holds the invocation's index */
    const Node *results; /* its part of the result buffer */
    /* All invocations finish one phase before any starts the next. */
    const Node *phases[MOST_PHASES];
    int phase_count;
} Program;

/* types.c */

const Type *type_vector(Scalar scalar, int size); /* the scalar itself if `size` is 1 */
const Type *type_matrix(Scalar scalar, int columns, int rows);
const Type *type_array(const Type *element, int count);
int64_t type_wrap(const Type *type, uint64_t bits); /* the value that these bits have in `type` */

/* operators.c */

extern const Operator operators[OPERATION_COUNT];
/* `type` is that of the operands. The result is yet to be wrapped. */
uint64_t operator_apply(Operation operation, const Type *type, const int64_t *operands);

/* nodes.c */

#define NODES(...) ((const Node *const[MOST_ARGS]){__VA_ARGS__})

Node *node_make(NodeKind kind, const Type *type, const char *format, const Node *const *args);
const Node *node_reworded(const Node *node, const char *format); /* $0 is the old text */
const Node *node_literal(const Type *type, int64_t value);       /* in every component */
const Node *node_construct(const Type *type, const Node *const *parts);
const Node *node_operator(Operation operation, const Node *const *operands);
const Node *node_with_literal(Operation operation, const Node *left, int64_t right);
const Node *node_convert(const Type *type, const Node *value);
const Node *node_member(const Node *whole, int index);
const Node *node_assign(const Node *place, const Node *value);
const Node *node_then(const Node *first, const Node *second); /* either may be NULL */
const char *node_list(const Node *const *nodes);              /* "a, b, c" */

/* interpret.c */

/* Fills in the shader's inputs and expected results. False if the program runs for too long or
 * its floats grow too large to stay exact. */
bool interpret(const Program *program, RandomShader *shader);

#endif
