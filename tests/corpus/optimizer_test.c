/* Every valid real shader, through the lists for a build and a driver, and each pass alone. */
#include "tests/corpus/corpus.h"

#include "passes/optimize.h"

#include <stdio.h>
#include <string.h>

enum { LEAST_OPTIMIZED_PERCENT = 97, MOST_FAULTS_SHOWN = 10 };

typedef struct Sweep {
    size_t optimized, faults, bytes_in, bytes_out;
} Sweep;

static int pass_count(void)
{
    const char *name, *summary;
    int count = 0;
    while (optimizer_pass_info((size_t)count, &name, &summary))
        count++;
    return count;
}

static bool changes_interface(const char *pass)
{
    return pass && test_contains("remove-unused-interface-variables eliminate-dead-variables "
                                 "eliminate-dead-members eliminate-dead-input-components "
                                 "convert-to-sampled-image",
                                 pass);
}

/* What is wrong with a result, or NULL. */
static const char *find_fault(const Shader *shader, const char *pass, const OptimizeResult *result)
{
    if (result->status == OPTIMIZE_INVALID)
        return test_format("refused: %s", result->detail);
    if (result->fallback)
        return test_format("fallback: %s", result->detail);
    if (result->status == OPTIMIZE_UNCHANGED && !result->detail[0])
        return "unchanged without a reason";

    TestBytes output = {(char *)result->code, result->size};
    if (test_bytes_equal(output, shader->code))
        return NULL;
    if (result->status == OPTIMIZE_UNCHANGED)
        return "reported as unchanged, but its bytes differ";
    const char *error = spirv_tools_error(output);
    if (error)
        return test_format("spirv-val: %s", error);
    if (changes_interface(pass))
        return NULL;
    const char *difference = interface_difference(shader->interface, interface_describe(output));
    return difference ? test_format("its interface %s", difference) : NULL;
}

/* `pass` is NULL for the default pipeline. */
static Sweep sweep_corpus(const Corpus *corpus, const char *pass, uint32_t flags)
{
    const char *title = pass                         ? pass
                        : flags == OPTIMIZE_FOR_SIZE ? "for size"
                        : flags                      ? "for a driver"
                                                     : "default pipeline";
    OptimizeOptions options = {.passes = pass, .flags = flags | OPTIMIZE_CHECK_EACH_PASS};
    Optimizer *optimizer = optimizer_create();
    ck_assert_ptr_nonnull(optimizer);
    Sweep sweep = {0};
    for (const Shader *shader = corpus->shaders; shader < corpus->shaders + corpus->count;
         shader++) {
        OptimizeResult result;
        optimize(optimizer, shader->code.data, shader->code.size, &options, &result);
        const char *fault = find_fault(shader, pass, &result);
        if (fault && sweep.faults++ < MOST_FAULTS_SHOWN)
            fprintf(stderr, "%s: %s: %.600s\n", shader->path, title, fault);
        if (!fault && !pass && result.status == OPTIMIZE_UNCHANGED)
            fprintf(stderr, "%s: unchanged: %s\n", shader->path, result.detail);
        sweep.optimized += result.status == OPTIMIZE_OPTIMIZED;
        sweep.bytes_in += shader->code.size;
        sweep.bytes_out += result.size;
    }
    optimizer_destroy(optimizer);

    ck_assert_msg(sweep.faults == 0, "%s: %zu of %zu modules went wrong under %s", title,
                  sweep.faults, corpus->count, corpus->folder);
    ck_assert_msg(100 * sweep.optimized >= LEAST_OPTIMIZED_PERCENT * corpus->count,
                  "%s: only %zu of %zu modules were optimized under %s", title, sweep.optimized,
                  corpus->count, corpus->folder);
    return sweep;
}

START_TEST(default_pipeline_shrinks_soundly)
{
    const Corpus *corpus = corpus_get(_i);
    Sweep sweep = sweep_corpus(corpus, NULL, 0);
    fprintf(stderr, "%s: %zu of %zu optimized, %zu bytes to %zu\n", corpus->folder, sweep.optimized,
            corpus->count, sweep.bytes_in, sweep.bytes_out);
    /* The packaged shaders are known to have slack; a user's folder may have none. */
    if (_i == 0)
        ck_assert_uint_lt(sweep.bytes_out, sweep.bytes_in);
}
END_TEST

START_TEST(the_lists_for_a_driver_are_sound)
{
    sweep_corpus(corpus_get(_i), NULL, OPTIMIZE_FOR_DRIVER);
}
END_TEST

START_TEST(the_list_for_size_shrinks_soundly)
{
    Sweep sweep = sweep_corpus(corpus_get(_i), NULL, OPTIMIZE_FOR_SIZE);
    ck_assert_uint_le(sweep.bytes_out, sweep.bytes_in);
}
END_TEST

START_TEST(each_pass_alone_is_sound)
{
    const char *name, *summary;
    ck_assert(optimizer_pass_info((size_t)(_i / corpus_count()), &name, &summary));
    sweep_corpus(corpus_get(_i % corpus_count()), name, 0);
}
END_TEST

TCase *optimizer_case(void)
{
    TCase *tcase = corpus_test_case("optimizer");
    tcase_add_loop_test(tcase, default_pipeline_shrinks_soundly, 0, corpus_count());
    tcase_add_loop_test(tcase, the_lists_for_a_driver_are_sound, 0, corpus_count());
    tcase_add_loop_test(tcase, the_list_for_size_shrinks_soundly, 0, corpus_count());
    tcase_add_loop_test(tcase, each_pass_alone_is_sound, 0, pass_count() * corpus_count());
    return tcase;
}
