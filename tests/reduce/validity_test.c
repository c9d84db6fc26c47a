/* Gives the validator every candidate of many reductions, and counts them by finder. */
#include "tests/reduce/reduction.h"

#include "tools/reduce/engine/finder_list.h"
#include "tools/reduce/engine/schedule.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#ifdef SPVCACHE_CHECKED
enum { QUICK_RANDOM = 1, QUICK_REAL = 2 };
#else
enum { QUICK_RANDOM = 7, QUICK_REAL = 8 };
#endif
enum { STEPS_ALONE = 4, STEPS_TOGETHER = 40, MOST_SHOWN = 5, SWEEP_SECONDS = 24 * 60 * 60 };
/* Validation takes a millisecond for each few kilobytes. */
enum { LARGEST_QUICK = 20 << 10 };

#define FAILURES "build/reduce"

/* These leave the values alone, so that they meet each other's odd graphs. */
#define GRAPH_FINDERS                                                                              \
    "conditional-branch-to-simple-conditional-branch,simple-conditional-branch-to-branch,"         \
    "remove-selection,merge-blocks,remove-blocks,remove-switch-cases"

typedef struct Count {
    size_t candidates;
    size_t invalid;
    size_t discarded;
} Count;

static Count counts[MOST_FINDERS];
static const char *shader_name;

static uint64_t setting(const char *name, uint64_t otherwise)
{
    const char *text = getenv(name);
    return text && *text ? strtoull(text, NULL, 10) : otherwise;
}

static bool is_sweep(void)
{
    return setting("SWEEP", 0);
}

static Count *count_for(const char *finder)
{
    size_t index = 0;
    while (strcmp(finder_at(index)->name, finder) != 0)
        index++;
    return &counts[index];
}

static void show(const char *finder, const char *what, TestBytes before, TestBytes after)
{
    size_t number = count_for(finder)->invalid + count_for(finder)->discarded;
    if (number > MOST_SHOWN)
        return;
    const char *stem = test_format(FAILURES "/%s-%zu", finder, number);
    mkdir(FAILURES, 0777);
    test_write_file(test_format("%s-before.spv", stem), before.data, before.size);
    if (after.data)
        test_write_file(test_format("%s-after.spv", stem), after.data, after.size);
    printf("%s, from %s: %.300s\n", stem, shader_name, what);
    fflush(stdout);
}

__typeof__(editor_apply) __real_editor_apply, __wrap_editor_apply;

bool __wrap_editor_apply(Editor *editor, const Case *from, const Finder *finder,
                         const Opportunity *chunk, size_t count, Case *made)
{
    bool applied = __real_editor_apply(editor, from, finder, chunk, count, made);
    if (!applied && shader_name) {
        count_for(finder->name)->discarded++;
        show(finder->name, editor->failure.message, (TestBytes){from->code, from->size},
             (TestBytes){0});
    }
    return applied;
}

static bool is_valid(Reduction *reduction, const ReduceCandidate *candidate)
{
    const char *error = spirv_tools_error(bytes_of(candidate));
    count_for(candidate->finder)->candidates++;
    count_for(candidate->finder)->invalid += error != NULL;
    if (error)
        show(candidate->finder, error, reduction->best, bytes_of(candidate));
    return !error;
}

static TestBytes reduce_by(TestBytes code, const char *finders, uint64_t steps, Reduction test)
{
    test.options = (ReduceOptions){.finders = finders, .step_limit = steps * setting("SWEEP", 1)};
    test.also = is_valid;
    const Reduction *reduction = reduction_run(code, test);
    ck_assert_msg(reduction->result.status != REDUCE_FAILED, "%s: %s", shader_name,
                  reduction->result.reason);
    return reduction->best;
}

static void reduce_every_way(TestBytes code, uint64_t seed)
{
    static const SpvOp survivors[] = {
        SpvOpLoopMerge,    SpvOpSwitch,  SpvOpPhi, SpvOpSelectionMerge,
        SpvOpFunctionCall, SpvOpExtInst, SpvOpLoad};
    Reduction by_chance = {.seed = seed + 1};
    Reduction by_opcode = {.survivors = {SpvOpStore}};
    for (int i = 0; i < TEST_COUNT(survivors) && !by_opcode.survivors[1]; i++)
        if (count_opcode(code, survivors[(seed + i) % TEST_COUNT(survivors)]))
            by_opcode.survivors[1] = survivors[(seed + i) % TEST_COUNT(survivors)];

    reduce_by(code, NULL, STEPS_TOGETHER, by_opcode);
    reduce_by(code, NULL, STEPS_TOGETHER, by_chance);
    TestBytes odd = reduce_by(code, GRAPH_FINDERS, STEPS_TOGETHER / 2, by_chance);
    for (size_t i = 0; finder_at(i); i++)
        reduce_by((seed + i) % 2 ? odd : code, finder_at(i)->name, STEPS_ALONE, by_chance);
}

static void try_shader(const char *name, TestBytes code, uint64_t seed)
{
    shader_name = name;
    reduce_every_way(seed % 2 ? with_phis(code) : code, seed);
}

static void print_count(const char *name, Count count)
{
    if (is_sweep())
        printf("%-48s %10zu %8zu %10zu\n", name, count.candidates, count.invalid, count.discarded);
}

static void judge_counts(const char *title)
{
    Count all = {0};
    if (is_sweep())
        printf("%-48s %10s %8s %10s\n", title, "candidates", "invalid", "discarded");
    for (size_t i = 0; finder_at(i); i++) {
        print_count(finder_at(i)->name, counts[i]);
        all.candidates += counts[i].candidates;
        all.invalid += counts[i].invalid;
        all.discarded += counts[i].discarded;
    }
    print_count("all", all);
    fflush(stdout);
    ck_assert_uint_gt(all.candidates, STEPS_TOGETHER);
    ck_assert_uint_eq(all.discarded, 0);
    ck_assert_uint_le(all.invalid, is_sweep() ? (all.candidates - 1) / 100 : 0);
}

START_TEST(candidates_of_random_shaders_are_valid)
{
    uint64_t first = is_sweep() ? setting("SEED", 1) : 1;
    uint64_t end = first + (is_sweep() ? setting("SOAK", 1) : QUICK_RANDOM);
    for (uint64_t seed = first; seed < end; seed++)
        try_shader(test_format("seed %" PRIu64, seed), random_module(seed), seed);
    judge_counts("random shaders");
}
END_TEST

START_TEST(candidates_of_real_shaders_are_valid)
{
    const char *folder = _i == 0 ? getenv("CORPUS") : PACKAGED_CORPUS;
    TestPaths files = test_find_files(folder, ".spv");
    uint64_t seed = is_sweep() ? setting("SEED", 1) : 1;
    size_t next = 0;
    for (size_t i = 0; i < files.count; i++) {
        TestBytes code = test_read_file(files.paths[i]);
        if ((!is_sweep() && (i < next || code.size > LARGEST_QUICK)) || spirv_tools_error(code))
            continue;
        next += files.count / QUICK_REAL + 1;
        try_shader(files.paths[i], code, seed++);
    }
    judge_counts(folder);
}
END_TEST

TCase *validity_case(void)
{
    TCase *tcase = test_case("validity");
    if (is_sweep())
        tcase_set_timeout(tcase, SWEEP_SECONDS);
    const char *corpus = getenv("CORPUS");
    tcase_add_loop_test(tcase, candidates_of_real_shaders_are_valid, corpus && *corpus ? 0 : 1, 2);
    tcase_add_test(tcase, candidates_of_random_shaders_are_valid);
    return tcase;
}
