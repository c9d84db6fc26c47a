/* Rules, the checks that they become at one width, and the rows of values that those run on. */
#ifndef SPVCACHE_TESTS_FOLDING_FOLDING_H
#define SPVCACHE_TESTS_FOLDING_FOLDING_H

#include <stdint.h>

#include "spirv_names.h"
#include "tests/support/support.h"

enum {
    LANES = 4,
    OPERANDS = 4,
    PAIRED_EDGES = 16, /* each of these meets each other */
    EDGES = 32,        /* a lone operand takes them all */
    ROWS = PAIRED_EDGES * PAIRED_EDGES,
};

typedef struct Type {
    char kind; /* i, u, f or b */
    uint32_t width;
    uint32_t lanes;
} Type;

typedef struct Shape {
    uint32_t width;
    uint32_t lanes;
    uint32_t other_width; /* for conversions */
} Shape;

typedef struct Value {
    uint64_t lanes[LANES]; /* zero-extended */
} Value;

/* As it lies in the device's buffer. */
typedef struct Row {
    Value operands[OPERANDS];
    Value result;
} Row;

typedef struct Check Check;

/* Whether an operation must be left alone, given one lane of each operand. */
typedef bool Forbids(const Check *check, const uint64_t *x);

typedef enum RuleFlag {
    ONLY_32 = 1 << 0,
    ONLY_SCALAR = 1 << 1,
    ONLY_VECTOR = 1 << 2,
    MAY_STAY = 1 << 3,    /* need not fold for all the values that are not forbidden */
    ANY_ZERO = 1 << 4,    /* Vulkan leaves the sign of a zero result open */
    APPROXIMATE = 1 << 5, /* Vulkan allows an error of a few units in the last place */
    UNSOUND = 1 << 6,     /* an identity that must not fire; not run, as drivers may apply it */
} RuleFlag;

/*
 * `signature` is the result's type and then those of the operands, a letter each:
 *   i u f b   signed, unsigned, float and bool, of the shape's width and lanes; capitals: one lane
 *   j v g     signed, unsigned and float of the other width
 *   w         unsigned of the other width, with as many bits in all
 * An operand may have a fixed value, as in `f=-1`; for bools, that has a bit for each lane.
 *
 * `code` is an opcode, the name of a GLSL.std.450 instruction, or assembly. In that, $a to $d are
 * the operands, $r is the result, other $letters are temporaries, $* is $b once for each lane,
 * and @letter is a type.
 */
typedef struct Rule {
    const char *signature;
    const char *code;
    uint32_t flags;
    Forbids *forbids;
    SpvOp becomes; /* of an identity: OpLoad for an operand, OpConstant for any constant */
} Rule;

/* These end with an empty rule. */
extern const Rule constant_rules[];
extern const Rule identity_rules[];

struct Check {
    const Rule *rule;
    Shape shape;
    Type result;
    Type operands[OPERANDS];
    const char *fixed[OPERANDS];
    uint32_t operand_count;
    uint32_t free_count; /* of operands that are not fixed */
    Row *rows;
};

typedef struct Batch {
    Check *checks;
    uint32_t count;
    Row *rows; /* ROWS for each check */
} Batch;

/* values.c */
uint64_t all_ones(uint32_t width);
int64_t as_signed(uint64_t bits, uint32_t width);
double as_double(uint64_t bits, uint32_t width);
bool is_denormal(uint64_t bits, uint32_t width);
uint64_t number_bits(Type type, double number); /* rounds toward zero */
uint64_t edge_value(Type type, uint32_t index);

/* batch.c */
Type shape_type(Shape shape, char letter);
Batch batch_create(const Rule *rules, uint32_t width, uint32_t lanes);
/* A row on which every operation is defined. */
Row row_of_ordinary_values(const Check *check);
/* Whether the row adds enough to be worth an instruction of its own. */
bool row_is_sampled(const Check *check, uint32_t row);

/* shaders.c: each result is stored with a memory operand, which no other store has. */

/* Works out each sampled row from constants, in order. */
TestBytes shader_of_constants(const Batch *batch);
/* One invocation for each row of the buffer. Fixed operands are loaded too, or are constants. */
TestBytes shader_of_loads(const Batch *batch, bool with_constants);
/* The first word of a constant. */
uint32_t literal_word(Type type, uint64_t bits);

/* results.c */

typedef struct Optimized {
    TestBytes module;
    const uint32_t **definitions; /* by id */
    const uint32_t **results;     /* the definition of each stored result, in order */
} Optimized;

Optimized optimize_and_read(TestBytes module, const char *pass);
bool read_constant(const Optimized *optimized, const uint32_t *inst, Type type, Value *value);
/* The batch's rows, with the results that the device gives. */
const Row *run_on_device(const Batch *batch, TestBytes module);
/* Counts 1, and prints the row, if `got` is further from its result than Vulkan allows. */
int count_difference(const Check *check, const Row *reference, Value got);
const char *describe(const Check *check, const Row *row);

TCase *mismatched_case(void);

#endif
