/* Gets results from the optimizer and from the device, and compares them. */
#include "tests/folding/folding.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "ir/grammar.h"
#include "passes/optimize.h"
#include "tools/verify/verify.h"

enum { RUN_DEADLINE_MS = 100000, HEADER_WORDS = 5, MOST_ULPS = 3 };

Optimized optimize_and_read(TestBytes module, const char *pass)
{
    Optimizer *optimizer = optimizer_create();
    OptimizeResult result;
    OptimizeOptions options = {.passes = pass};
    optimize(optimizer, module.data, module.size, &options, &result);
    ck_assert_msg(result.status == OPTIMIZE_OPTIMIZED, "not optimized: %s", result.detail);
    uint32_t *words = memcpy(test_alloc(result.size), result.code, result.size);
    optimizer_destroy(optimizer);
    test_assert_valid_spirv(words, result.size);

    Optimized optimized = {{(char *)words, result.size},
                           test_alloc(words[3] * sizeof(uint32_t *)),
                           test_alloc(result.size / 16 * sizeof(uint32_t *))};
    const uint32_t **next_result = optimized.results;
    for (uint32_t *at = words + HEADER_WORDS; at < words + result.size / 4; at += *at >> 16) {
        if (grammar_ops[*at & SpvOpCodeMask].flags & OP_HAS_TYPE)
            optimized.definitions[at[2]] = at;
        if (*at == (4 << 16 | SpvOpStore))
            *next_result++ = optimized.definitions[at[2]];
    }
    return optimized;
}

static uint64_t read_scalar(const uint32_t *inst, Type type)
{
    if (type.kind == 'b')
        return (*inst & SpvOpCodeMask) == SpvOpConstantTrue;
    uint64_t bits = type.width == 64 ? (uint64_t)inst[4] << 32 | inst[3] : inst[3];
    bits &= all_ones(type.width);
    if (inst[3] != literal_word(type, bits))
        ck_abort_msg("a constant of %c%u is written %#x", type.kind, type.width, inst[3]);
    return bits;
}

bool read_constant(const Optimized *optimized, const uint32_t *inst, Type type, Value *value)
{
    if (grammar_ops[*inst & SpvOpCodeMask].kind != KIND_CONSTANT)
        return false;
    for (uint32_t lane = 0; lane < type.lanes; lane++)
        value->lanes[lane] =
            read_scalar(type.lanes > 1 ? optimized->definitions[inst[3 + lane]] : inst, type);
    return true;
}

const Row *run_on_device(const Batch *batch, TestBytes module)
{
    VerifyBuffer buffer = {.data = batch->rows, .size = batch->count * ROWS * sizeof(Row)};
    VerifyOptions options = {.groups = {batch->count, 1, 1}, .buffers = &buffer, .buffer_count = 1};
    Verifier *verifier = verifier_create(RUN_DEADLINE_MS);
    char reason[VERIFY_REASON_SIZE];
    ck_assert_msg(verify_run(verifier, (VerifyModule){module.data, module.size}, &options, reason),
                  "not run: %s", reason);
    size_t size = 0;
    const void *after = verify_buffer(verifier, 0, 0, &size);
    ck_assert_uint_eq(size, buffer.size);
    const Row *rows = memcpy(test_alloc(size), after, size);
    verifier_destroy(verifier);
    return rows;
}

static const char *describe_value(Type type, Value value)
{
    const char *text = test_format("%c%u", type.kind, type.width);
    for (uint32_t lane = 0; lane < type.lanes; lane++)
        text = test_format("%s %#" PRIx64, text, value.lanes[lane]);
    return text;
}

const char *describe(const Check *check, const Row *row)
{
    const char *text = test_format("%s [%s] of", check->rule->code, check->rule->signature);
    for (uint32_t i = 0; i < check->operand_count; i++)
        text = test_format("%s (%s)", text, describe_value(check->operands[i], row->operands[i]));
    return text;
}

/* Any NaN may stand for another, and a denormal may be flushed. */
static bool floats_agree(const Check *check, uint64_t x, uint64_t y)
{
    uint32_t width = check->result.width;
    double a = as_double(x, width), b = as_double(y, width);
    if (isnan(a) || isnan(b))
        return isnan(a) && isnan(b);
    if (a == 0 || b == 0)
        return is_denormal(a == 0 ? y : x, width) || (a == b && (check->rule->flags & ANY_ZERO));
    return (check->rule->flags & APPROXIMATE) && (x > y ? x - y : y - x) <= MOST_ULPS;
}

int count_difference(const Check *check, const Row *reference, Value got)
{
    for (uint32_t lane = 0; lane < check->result.lanes; lane++) {
        uint64_t x = reference->result.lanes[lane], y = got.lanes[lane];
        if (x == y || (check->result.kind == 'f' && floats_agree(check, x, y)))
            continue;
        fprintf(stderr, "%s is %s, but %s on the device\n", describe(check, reference),
                describe_value(check->result, got),
                describe_value(check->result, reference->result));
        return 1;
    }
    return 0;
}
