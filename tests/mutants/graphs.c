#include "tests/mutants/graphs.h"

#include "ir/edit.h"

enum { VOID = 1, SIGNATURE, BOOL, INT, CONDITION, SELECTOR, MAIN, FIRST_LABEL };
enum { MOST_BLOCKS = 9, MOST_WORDS = 64 + 20 * MOST_BLOCKS };

typedef struct Graph {
    Rng *rng;
    uint32_t *words;
    uint32_t count;
    int blocks;
} Graph;

static void emit(Graph *g, SpvOp op, Args args)
{
    g->words[g->count++] = (args.count + 1) << SpvWordCountShift | op;
    for (uint32_t i = 0; i < args.count; i++)
        g->words[g->count++] = args.words[i];
}

static uint32_t any_label(const Graph *g)
{
    return FIRST_LABEL + 1 + rng_below(g->rng, g->blocks - 1);
}

static uint32_t later_label(const Graph *g, int block)
{
    return FIRST_LABEL + block + 1 + rng_below(g->rng, g->blocks - block - 1);
}

static void emit_branch(Graph *g, int block, uint32_t *loop)
{
    uint32_t next = rng_one_in(g->rng, 3) ? later_label(g, block) : FIRST_LABEL + block + 1U;
    uint32_t other = later_label(g, block);
    uint32_t third = rng_one_in(g->rng, 12) ? any_label(g) : later_label(g, block);
    uint32_t merge = later_label(g, block);
    int kind = rng_below(g->rng, 10);
    if (kind < 2) {
        emit(g, SpvOpSelectionMerge, ARGS(merge > other ? merge : other, 0));
    } else if (kind < 4 && block > 0) {
        *loop = FIRST_LABEL + block;
        uint32_t continuing = rng_one_in(g->rng, 6) ? *loop : merge - 1;
        emit(g, SpvOpLoopMerge, ARGS(merge, continuing, 0));
    } else if (*loop && rng_one_in(g->rng, 2)) {
        next = *loop;
    }
    if (kind == 0)
        emit(g, SpvOpSwitch, ARGS(SELECTOR, other, 1, next, 2, third));
    else if (kind == 1 || kind == 2 || kind == 4)
        emit(g, SpvOpBranchConditional, ARGS(CONDITION, next, third));
    else
        emit(g, SpvOpBranch, ARGS(next));
}

TestBytes random_graph(Rng *rng)
{
    static uint32_t words[MOST_WORDS] = {SpvMagicNumber, 0x10300, 0, FIRST_LABEL + MOST_BLOCKS};
    Graph g = {rng, words, HEADER_WORDS, 3 + rng_below(rng, MOST_BLOCKS - 2)};
    emit(&g, SpvOpCapability, ARGS(SpvCapabilityShader));
    emit(&g, SpvOpMemoryModel, ARGS(SpvAddressingModelLogical, SpvMemoryModelGLSL450));
    emit(&g, SpvOpEntryPoint, ARGS(SpvExecutionModelVertex, MAIN, 'm'));
    emit(&g, SpvOpTypeVoid, ARGS(VOID));
    emit(&g, SpvOpTypeFunction, ARGS(SIGNATURE, VOID));
    emit(&g, SpvOpTypeBool, ARGS(BOOL));
    emit(&g, SpvOpTypeInt, ARGS(INT, 32, 0));
    emit(&g, SpvOpUndef, ARGS(BOOL, CONDITION));
    emit(&g, SpvOpUndef, ARGS(INT, SELECTOR));
    emit(&g, SpvOpFunction, ARGS(VOID, MAIN, 0, SIGNATURE));
    uint32_t loop = 0;
    for (int block = 0; block < g.blocks; block++) {
        emit(&g, SpvOpLabel, ARGS(FIRST_LABEL + block));
        if (block == g.blocks - 1 || (block > 0 && rng_one_in(rng, 12)))
            emit(&g, SpvOpReturn, NO_ARGS);
        else
            emit_branch(&g, block, &loop);
    }
    emit(&g, SpvOpFunctionEnd, NO_ARGS);
    return (TestBytes){(char *)words, g.count * sizeof(uint32_t)};
}
