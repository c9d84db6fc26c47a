/*
 * Random structured functions. Their edges and constructs are known from how they were made, and
 * their dominators from the definition.
 */
#include <stdio.h>
#include <stdlib.h>

#include "ir/cfg.h"
#include "tests/ir/fixture.h"

/* Node n is the block with label %(FIRST_LABEL + n). Node 0 stands for none. */
enum { FIRST_LABEL = 100, MOST_NODES = 1024, MOST_TARGETS = 3, LEVELS = 5, FUNCTIONS = 30 };
enum { REWIRINGS = 500 };

#define BRANCH_PASSES                                                                              \
    "eliminate-dead-branches,dissolve-constructs,merge-blocks,if-conversion,dissolve-constructs,"  \
    "merge-blocks"

typedef struct Scope {
    uint32_t parent, loop, depth, break_to, continue_to;
    bool in_continue;
} Scope;

typedef struct Node {
    Scope scope;
    uint32_t merge, continue_target;
    uint32_t targets[MOST_TARGETS];
} Node;

typedef struct Graph {
    Node nodes[MOST_NODES];
    bool reachable[MOST_NODES];
    uint32_t last;
    uint64_t seed;
    FILE *text;
} Graph;

static void emit(Graph *g, uint32_t n, Node node)
{
    uint32_t to[MOST_TARGETS];
    for (int i = 0; i < MOST_TARGETS; i++) {
        to[i] = FIRST_LABEL + node.targets[i];
        g->reachable[node.targets[i]] |= g->reachable[n];
    }
    g->nodes[n] = node;
    fprintf(g->text, "%%%u = OpLabel\n", FIRST_LABEL + n);
    if (node.continue_target)
        fprintf(g->text, "OpLoopMerge %%%u %%%u None\n", FIRST_LABEL + node.merge,
                FIRST_LABEL + node.continue_target);
    else if (node.merge)
        fprintf(g->text, "OpSelectionMerge %%%u None\n", FIRST_LABEL + node.merge);
    if (node.targets[2])
        fprintf(g->text, "OpSwitch %%%s %%%u 1 %%%u 2 %%%u 3 %%%u\n", n % 2 ? "one" : "some", to[0],
                to[1], to[2], to[2]);
    else if (node.targets[1])
        fprintf(g->text, "OpBranchConditional %%%s %%%u %%%u\n", n % 2 ? "true" : "maybe", to[0],
                to[1]);
    else if (node.targets[0])
        fprintf(g->text, "OpBranch %%%u\n", to[0]);
    else
        fputs("OpReturn\n", g->text);
}

/* Makes blocks from `n` on, which end by going to `next` unless they leave early. */
static void make_region(Graph *g, Scope scope, uint32_t n, uint32_t next, int levels)
{
    if (levels == 0 || (scope.parent && fixture_random(&g->seed, 4) == 0)) {
        uint32_t exits[] = {next, next, next, scope.break_to, scope.continue_to};
        uint32_t target = scope.in_continue ? next : exits[fixture_random(&g->seed, 5)];
        emit(g, n, (Node){scope, 0, 0, {target}});
        return;
    }
    uint32_t first = ++g->last;
    uint32_t second = ++g->last;
    uint32_t merge = ++g->last;
    bool either = fixture_random(&g->seed, 2);
    Scope inner = scope;
    inner.parent = n;
    inner.depth++;
    /* Older versions of spirv-val misjudge the exits of an unreachable switch. */
    switch (fixture_random(&g->seed, 3) + !g->reachable[n]) {
    case 0:
        emit(g, n, (Node){scope, merge, 0, {merge, first, second}});
        inner.break_to = merge;
        make_region(g, inner, first, either ? second : merge, levels - 1);
        make_region(g, inner, second, merge, levels - 1);
        break;
    case 1:
        emit(g, n, (Node){scope, merge, 0, {either ? first : second, either ? second : first}});
        make_region(g, inner, first, merge, levels - 1);
        make_region(g, inner, second, merge, levels - 1);
        break;
    default:
        emit(g, n, (Node){scope, merge, second, {first, either ? merge : 0}});
        inner = (Scope){n, n, inner.depth, merge, second, scope.in_continue};
        make_region(g, inner, first, second, levels - 1);
        inner.in_continue = true;
        make_region(g, inner, second, n, levels - 1);
    }
    make_region(g, scope, merge, next, levels - 1);
}

static TestBytes make_function(Graph *g)
{
    char *body = NULL;
    size_t length = 0;
    g->text = open_memstream(&body, &length);
    g->nodes[1].targets[0] = g->last = 2;
    g->reachable[1] = g->reachable[2] = true;
    fprintf(g->text, "OpBranch %%%u\n", FIRST_LABEL + 2);
    make_region(g, (Scope){0}, 2, 0, LEVELS);
    fclose(g->text);
    TestBytes code = fixture_shader(
        "", "%maybe = OpSpecConstantTrue %bool %some = OpSpecConstant %uint 1", body);
    free(body);
    return code;
}

static uint32_t node_of(const Module *m, uint32_t b)
{
    if (b == NO_BLOCK)
        return 0;
    return b ? m->source_ids[m->functions->cfg->blocks[b].label] - FIRST_LABEL : 1;
}

static bool has_edge(const Graph *g, uint32_t from, uint32_t to)
{
    const uint32_t *targets = g->nodes[from].targets;
    return targets[0] == to || targets[1] == to || targets[2] == to;
}

static void reach(const Graph *g, uint32_t n, uint32_t avoided, bool *reached)
{
    if (!n || n == avoided || reached[n])
        return;
    reached[n] = true;
    for (int i = 0; i < MOST_TARGETS; i++)
        reach(g, g->nodes[n].targets[i], avoided, reached);
}

static void check_construct(const Graph *g, const Module *m, const Cfg *cfg, uint32_t b)
{
    const Block *block = &cfg->blocks[b];
    const Node *node = &g->nodes[node_of(m, b)];
    ck_assert_uint_eq(node_of(m, block->merge), node->merge);
    ck_assert_uint_eq(node_of(m, block->continue_target), node->continue_target);
    ck_assert_uint_eq(node_of(m, block->parent), node->scope.parent);
    ck_assert_uint_eq(node_of(m, block->loop),
                      node->continue_target ? node_of(m, b) : node->scope.loop);
    ck_assert_uint_eq(block->depth, node->scope.depth);
    ck_assert_int_eq(block->in_continue, node->scope.in_continue);
    ck_assert(block->parent == NO_BLOCK ||
              (block->parent < b && b < cfg->blocks[block->parent].merge));
}

static void check_edges(const Graph *g, const Module *m, const Cfg *cfg, uint32_t b)
{
    const Block *block = &cfg->blocks[b];
    uint32_t preds = 0;
    uint32_t succs = 0;
    for (uint32_t other = 0; other < cfg->count; other++) {
        succs += has_edge(g, node_of(m, b), node_of(m, other));
        if (!has_edge(g, node_of(m, other), node_of(m, b)))
            continue;
        ck_assert(preds < block->pred_count && block->preds[preds] == other);
        ck_assert_msg(other < b || is_loop_header(block), "a predecessor comes later");
        preds++;
    }
    ck_assert(block->pred_count == preds && block->succ_count == succs);
    for (uint32_t s = 0; s < succs; s++)
        ck_assert(has_edge(g, node_of(m, b), node_of(m, block->succs[s])));
}

/* A block dominates those that can be reached, but no longer once it is avoided. */
static void check_dominance(const Graph *g, const Module *m, const Cfg *cfg, uint32_t a)
{
    bool without[MOST_NODES] = {0};
    reach(g, 1, node_of(m, a), without);
    ck_assert_int_eq(cfg->blocks[a].reachable, g->reachable[node_of(m, a)]);
    for (uint32_t b = 0; b < cfg->count; b++) {
        bool expected = g->reachable[node_of(m, b)] && !without[node_of(m, b)];
        uint32_t idom = cfg->blocks[b].idom;
        bool above_idom = idom != NO_BLOCK && dominates(cfg, a, idom);
        if (dominates(cfg, a, b) != expected || above_idom != (expected && a != b))
            ck_abort_msg("wrong about whether block %u dominates %u", a, b);
    }
}

START_TEST(graph_matches_the_reference)
{
    FAIL_ON_RAISE();
    Graph *g = test_alloc(sizeof *g);
    g->seed = _i;
    TestBytes code = make_function(g);
    test_assert_valid_spirv(code.data, code.size);
    Module *m = fixture_read(code);
    const Cfg *cfg = cfg_with_dominators(m, m->functions);
    ck_assert_uint_eq(cfg->count, g->last);
    for (uint32_t b = 0; b < cfg->count; b++) {
        check_construct(g, m, cfg, b);
        check_edges(g, m, cfg, b);
        check_dominance(g, m, cfg, b);
    }
    TestBytes reordered = fixture_write(m, WRITE_SOURCE_IDS);
    test_assert_valid_spirv(reordered.data, reordered.size);
    TestBytes optimized = fixture_assert_optimized(code);
    test_assert_valid_spirv(optimized.data, optimized.size);

    /* Nothing here has an effect, so dead code removal would leave little for these to do. */
    OptimizeResult result = fixture_optimize(code, BRANCH_PASSES);
    ck_assert_msg(result.status == OPTIMIZE_OPTIMIZED, "%s", result.detail);
    test_assert_valid_spirv(result.code, result.size);
}
END_TEST

/* Sends one branch, or one merge instruction, to a random block. */
static void rewire(Graph *g, TestBytes code)
{
    uint32_t *words = fixture_words(code);
    uint32_t *word = NULL;
    do
        word = &words[HEADER_WORDS + fixture_random(&g->seed, code.size / 4 - HEADER_WORDS)];
    while (*word - FIRST_LABEL - 2 > g->last - 2 || (word[-1] & SpvOpCodeMask) == SpvOpLabel);
    *word = FIRST_LABEL + 2 + fixture_random(&g->seed, g->last - 1);
}

START_TEST(rewired_graphs_are_survived)
{
    Graph *g = test_alloc(sizeof *g);
    g->seed = _i;
    TestBytes code = make_function(g);
    TestBytes mutant = fixture_duplicate(code);
    int outcomes[OPTIMIZE_INVALID + 1] = {0};
    for (int round = 0; round < REWIRINGS; round++) {
        memcpy(mutant.data, code.data, code.size);
        rewire(g, mutant);
        outcomes[fixture_optimize(mutant, round % 2 ? BRANCH_PASSES : NULL).status]++;
    }
    ck_assert(outcomes[OPTIMIZE_OPTIMIZED] > 0 && outcomes[OPTIMIZE_INVALID] > 0);
}
END_TEST

TCase *control_flow_case(void)
{
    TCase *tcase = test_case("control flow");
    tcase_add_loop_test(tcase, graph_matches_the_reference, 0, FUNCTIONS);
    tcase_add_loop_test(tcase, rewired_graphs_are_survived, 0, 4);
    return tcase;
}
