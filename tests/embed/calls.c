/* spvcache_opt_run: its bytes, its refusals, and the threads that it may be called from. */
#include "tests/embed/embed.h"

#include <errno.h>
#include <fenv.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <vulkan/vulkan_core.h>

static const struct {
    float single;
    VkBool32 flag;
    int8_t byte;
} data = {0.5F, VK_TRUE, -2};
static const VkSpecializationMapEntry map[] = {{3, 0, 4}, {6, 8, 1}, {0, 4, 4}};
static const VkSpecializationInfo values = {3, map, sizeof data, &data};

typedef struct Job {
    const char *file;
    const char *options;
    SpvcacheOptRequest request;
} Job;

static const Job jobs[] = {
    {"tests/sample.spv", "", {0}},
    {"tests/sample.spv", "--passes ssa-rewrite", {.passes = "ssa-rewrite"}},
    {"tests/sample.spv", "--skip ssa-rewrite", {.skip = "ssa-rewrite"}},
    {"tests/sample.spv", "--strip-debug", {.flags = SPVCACHE_OPT_STRIP_DEBUG}},
    {"tests/sample.spv", "--for-driver", {.flags = SPVCACHE_OPT_FOR_DRIVER}},
    {"tests/sample.spv", "--for-size", {.flags = SPVCACHE_OPT_FOR_SIZE}},
    {"tests/variants.spv", "--freeze", {.flags = SPVCACHE_OPT_FREEZE}},
    {"tests/variants.spv",
     "--spec 0=true --spec 3=0.5 --spec 6=-2 --entry main",
     {.specialization = &values, .entry = "main", .stage = VK_SHADER_STAGE_COMPUTE_BIT}},
};

static SpvcacheOptRequest with_code(SpvcacheOptRequest request, TestBytes module)
{
    request.struct_size = sizeof request;
    request.code = module.data;
    request.size = module.size;
    return request;
}

static bool gives(SpvcacheOptContext *context, const SpvcacheOptRequest *request, TestBytes wanted)
{
    SpvcacheOptResult result = {.struct_size = sizeof result};
    bool right = spvcache_opt_run(context, request, &result) == SPVCACHE_OPT_OPTIMIZED &&
                 test_bytes_equal((TestBytes){(char *)result.code, result.size}, wanted);
    spvcache_opt_release(&result);
    spvcache_opt_release(&result);
    return right;
}

typedef struct Crowd {
    SpvcacheOptContext *context;
    SpvcacheOptRequest requests[TEST_COUNT(jobs)];
    TestBytes wanted[TEST_COUNT(jobs)];
} Crowd;

/* Returns NULL if all went well. */
static void *work(void *argument)
{
    const Crowd *crowd = argument;
    for (int i = 0; i < 10 * TEST_COUNT(jobs); i++)
        if (!gives(i % 5 ? crowd->context : NULL, &crowd->requests[i % TEST_COUNT(jobs)],
                   crowd->wanted[i % TEST_COUNT(jobs)]))
            return argument;
    return NULL;
}

START_TEST(threads_that_share_a_context_get_the_commands_bytes)
{
    Crowd crowd = {.context = spvcache_opt_open()};
    for (int i = 0; i < TEST_COUNT(jobs); i++) {
        const char *path = test_built(jobs[i].file);
        crowd.requests[i] = with_code(jobs[i].request, test_read_file(path));
        crowd.wanted[i] = command_output(path, jobs[i].options);
    }
    ck_assert_ptr_null(work(&crowd));
    pthread_t threads[8];
    for (int i = 0; i < TEST_COUNT(threads); i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, work, &crowd), 0);
    for (int i = 0; i < TEST_COUNT(threads); i++) {
        void *fault = NULL;
        pthread_join(threads[i], &fault);
        ck_assert_ptr_null(fault);
    }
    spvcache_opt_close(crowd.context);
}

enum { FEATURES = 3, VARIANTS = 1 << FEATURES };

typedef struct Race {
    SpvcacheOptContext *context;
    SpvcacheOptModule *module;
    TestBytes wanted[VARIANTS];
    pthread_barrier_t start;
    atomic_int next;
} Race;

/* Each thread starts at another variant. Returns NULL if all went well. */
static void *specialize_all(void *argument)
{
    static const VkSpecializationMapEntry entries[FEATURES] = {{0, 0, 4}, {1, 4, 4}, {2, 8, 4}};
    Race *race = argument;
    int first = race->next++;
    bool right = true;
    pthread_barrier_wait(&race->start);
    for (int i = first; i < first + VARIANTS; i++) {
        VkBool32 on[FEATURES] = {i & 1, i >> 1 & 1, i >> 2 & 1};
        VkSpecializationInfo info = {FEATURES, entries, sizeof on, on};
        SpvcacheOptRequest request = {sizeof request, .specialization = &info};
        SpvcacheOptResult result = {.struct_size = sizeof result};
        spvcache_opt_specialize(race->context, race->module, &request, &result);
        right &= result.status == SPVCACHE_OPT_OPTIMIZED &&
                 test_bytes_equal((TestBytes){(char *)result.code, result.size},
                                  race->wanted[i % VARIANTS]);
        spvcache_opt_release(&result);
    }
    return right ? NULL : race;
}

/* Prepared function by function; prepared whole; and that with debug information, where a call is
 * inlined only once a value is known. */
static const char *shared_module(int index)
{
    if (index == 0)
        return test_built("tests/features.spv");
    test_use_newer_tools();
    TestBytes code = test_glslang("tests/embed/whole.frag", TEST_ARGS(index == 1 ? "-g" : "-gVS",
                                                                      "--target-env", "vulkan1.1"));
    const char *path = test_temp_path("whole.spv");
    test_write_file(path, code.data, code.size);
    return path;
}

START_TEST(threads_that_share_a_prepared_module_get_the_commands_bytes)
{
    const char *path = shared_module(_i);
    Race race = {.context = spvcache_opt_open()};
    for (int i = 0; i < VARIANTS; i++)
        race.wanted[i] = command_output(
            path, test_format("--spec 0=%d,1=%d,2=%d", i & 1, i >> 1 & 1, i >> 2 & 1));
    pthread_t threads[VARIANTS];
    pthread_barrier_init(&race.start, NULL, VARIANTS);
    for (int round = 0; round < 5; round++) {
        TestBytes code = test_read_file(path);
        race.module = spvcache_opt_prepare(code.data, code.size);
        memset(code.data, 0, code.size);
        for (int i = 0; i < VARIANTS; i++)
            ck_assert_int_eq(pthread_create(&threads[i], NULL, specialize_all, &race), 0);
        for (int i = 0; i < VARIANTS; i++) {
            void *fault = NULL;
            pthread_join(threads[i], &fault);
            ck_assert_ptr_null(fault);
        }
        spvcache_opt_discard(race.module);
    }
    spvcache_opt_close(race.context);
}

START_TEST(a_module_that_cannot_be_prepared_says_why_when_it_is_used)
{
    TestBytes code = test_read_file(test_built("tests/features.spv"));
    code.size = 22;
    SpvcacheOptModule *module = spvcache_opt_prepare(code.data, code.size);
    SpvcacheOptRequest request = {sizeof request, .flags = SPVCACHE_OPT_FREEZE};
    SpvcacheOptResult result = {.struct_size = sizeof result};
    ck_assert_int_eq(spvcache_opt_specialize(NULL, module, &request, &result),
                     SPVCACHE_OPT_INVALID);
    ck_assert_contains(result.reason, "cut short");
    ck_assert(test_bytes_equal((TestBytes){(char *)result.code, result.size}, code));
    spvcache_opt_discard(module);
    spvcache_opt_discard(NULL);
}

START_TEST(a_result_outlives_its_context_and_input)
{
    const char *path = test_built("tests/sample.spv");
    TestBytes module = test_read_file(path);
    char *unaligned = memcpy((char *)test_alloc(module.size + 1) + 1, module.data, module.size);
    SpvcacheOptRequest request = {sizeof request, .code = unaligned, .size = module.size};
    SpvcacheOptResult result = {.struct_size = sizeof result};
    SpvcacheOptContext *context = spvcache_opt_open();
    errno = EDOM;
    spvcache_opt_run(context, &request, &result);
    int error = errno;
    spvcache_opt_close(context);
    memset(unaligned, 0, module.size);
    ck_assert_int_eq(error, EDOM);
    ck_assert(
        test_bytes_equal((TestBytes){(char *)result.code, result.size}, command_output(path, "")));
    spvcache_opt_release(&result);
}

static void assert_declined(const SpvcacheOptRequest *request, SpvcacheOptStatus status,
                            const char *reason)
{
    SpvcacheOptResult result = {.struct_size = sizeof result};
    ck_assert_int_eq(spvcache_opt_run(NULL, request, &result), status);
    ck_assert_contains(result.reason, reason);
    ck_assert(result.code == request->code && result.size == request->size);
    spvcache_opt_release(&result);
}

START_TEST(whatever_is_wrong_the_caller_keeps_its_module)
{
    TestBytes module = test_read_file(test_built("tests/variants.spv"));
    const SpvcacheOptMapEntry outside = {3, 9, 4};
    const SpvcacheOptSpecialization bad = {1, &outside, sizeof data, &data};
    const struct {
        SpvcacheOptRequest request;
        const char *reason;
    } wrong[] = {
        {{.passes = "none"}, "unknown pass 'none'"},
        {{.entry = "main", .stage = VK_SHADER_STAGE_VERTEX_BIT}, "no entry point"},
        {{.specialization = &bad}, "lies outside"},
        {{.flags = SPVCACHE_OPT_STRIP_DEBUG | SPVCACHE_OPT_KEEP_DEBUG}, "both stripped and kept"},
    };
    for (int i = 0; i < TEST_COUNT(wrong); i++) {
        SpvcacheOptRequest request = with_code(wrong[i].request, module);
        assert_declined(&request, SPVCACHE_OPT_INVALID, wrong[i].reason);
    }
    SpvcacheOptRequest request = {sizeof request, .size = 100};
    assert_declined(&request, SPVCACHE_OPT_INVALID, "no code");
    request.code = module.data;
    request.size = 22;
    assert_declined(&request, SPVCACHE_OPT_INVALID, "cut short");
    request.size = module.size;
    ((uint32_t *)module.data)[1] = 0x00010900;
    assert_declined(&request, SPVCACHE_OPT_UNCHANGED, "version 1.9");
}

START_TEST(a_request_that_was_not_carried_out_has_failed)
{
    TestBytes module = test_read_file(test_built("tests/variants.spv"));
    ((uint32_t *)module.data)[1] = 0x00010900;
    const SpvcacheOptSpecialization unused = {1, &(SpvcacheOptMapEntry){99, 0, 4}, 4, &data};
    const struct {
        SpvcacheOptRequest request;
        SpvcacheOptStatus status;
        const char *reason;
    } asked[] = {
        {{.flags = SPVCACHE_OPT_STRIP_DEBUG}, SPVCACHE_OPT_FAILED, "cannot strip"},
        {{.flags = SPVCACHE_OPT_FREEZE}, SPVCACHE_OPT_FAILED, "cannot freeze"},
        {{.specialization = &values}, SPVCACHE_OPT_FAILED, "constants: unknown SPIR-V version"},
        {{.entry = "other"}, SPVCACHE_OPT_FAILED, "entry point"},
        {{.specialization = &unused, .entry = "main"}, SPVCACHE_OPT_UNCHANGED, "version 1.9"},
    };
    for (int i = 0; i < TEST_COUNT(asked); i++) {
        SpvcacheOptRequest request = with_code(asked[i].request, module);
        assert_declined(&request, asked[i].status, asked[i].reason);
    }
    SpvcacheOptRequest request = with_code(asked[0].request, module);
    ((uint32_t *)module.data)[5] = 0; /* nothing after this word can be found */
    assert_declined(&request, SPVCACHE_OPT_FAILED, "cannot strip");
}

START_TEST(a_newer_callers_option_is_not_ignored)
{
    const char *path = test_built("tests/sample.spv");
    struct {
        SpvcacheOptRequest request;
        uint64_t more;
    } newer = {with_code((SpvcacheOptRequest){0}, test_read_file(path)), 0};
    newer.request.struct_size = sizeof newer;
    ck_assert(gives(NULL, &newer.request, command_output(path, "")));
    newer.more = 1;
    assert_declined(&newer.request, SPVCACHE_OPT_FAILED, "newer library");
    newer.more = 0;
    newer.request.flags = 1U << 31;
    assert_declined(&newer.request, SPVCACHE_OPT_FAILED, "newer library");
}

START_TEST(the_threads_float_mode_neither_counts_nor_changes)
{
    TestBytes module = test_compile_glsl("#version 450\n"
                                         "layout(binding = 0) buffer B { float sum; };\n"
                                         "void main() { float a = 1; sum = a + 1e-10; }\n",
                                         "comp", NULL);
    const char *path = test_temp_path("sum.spv");
    test_write_file(path, module.data, module.size);
    TestBytes wanted = command_output(path, "");
    ck_assert(!test_contains(test_disassemble(wanted.data, wanted.size), "OpFAdd"));
    SpvcacheOptRequest request = with_code((SpvcacheOptRequest){0}, module);

    fesetround(FE_UPWARD);
    feclearexcept(FE_ALL_EXCEPT);
    feenableexcept(FE_INEXACT);
    bool same = gives(NULL, &request, wanted);
    fedisableexcept(FE_INEXACT);
    int raised = fetestexcept(FE_ALL_EXCEPT);
    volatile float sum = 1;
    sum += 1e-10F;
    ck_assert(same && !raised && sum > 1);
}

TCase *calls_case(void)
{
    TCase *tests = test_case("calls");
    tcase_add_test(tests, threads_that_share_a_context_get_the_commands_bytes);
    tcase_add_loop_test(tests, threads_that_share_a_prepared_module_get_the_commands_bytes, 0, 3);
    tcase_add_test(tests, a_module_that_cannot_be_prepared_says_why_when_it_is_used);
    tcase_add_test(tests, a_result_outlives_its_context_and_input);
    tcase_add_test(tests, whatever_is_wrong_the_caller_keeps_its_module);
    tcase_add_test(tests, a_request_that_was_not_carried_out_has_failed);
    tcase_add_test(tests, a_newer_callers_option_is_not_ignored);
    tcase_add_test(tests, the_threads_float_mode_neither_counts_nor_changes);
    return tests;
}
