/* The optimizer without memory: it gives the right bytes or the original, and then works again. */
#include "passes/optimize.h"
#include "tests/inject/inject.h"

#include <string.h>

/* Inlining makes this large, so that memory runs out inside the passes too. */
static const char source[] =
    "#version 450\n"
    "layout(constant_id = 0) const int rounds = 1;\n"
    "layout(binding = 0) buffer Data { int data[]; };\n"
    "void a(int i) { for (int k = 0; k < rounds; k++) if (data[i] > k) data[k] += i; }\n"
    "#define FOUR(f, g) void f(int i) { g(i); g(i + 1); g(i * 3); g(data[i]); }\n"
    "FOUR(b, a) FOUR(c, b) FOUR(d, c) FOUR(e, d)\n"
    "void main() { e(data[0]); }\n";

static const OptimizeOptions plain = {0};
static const OptimizeOptions variant = {.spec = &(SpecValue){0, 4, 3}, .spec_count = 1};

static TestBytes module;
static TestBytes expected;
static const OptimizeOptions *options;
static bool prepares;

static void run_job(Optimizer *optimizer, const PreparedModule *prepared, bool may_fail)
{
    OptimizeResult result;
    if (prepared)
        optimize_prepared(optimizer, prepared, options, &result);
    else
        optimize(optimizer, module.data, module.size, options, &result);
    bool optimized = result.status == OPTIMIZE_OPTIMIZED;
    EXPECT(test_bytes_equal((TestBytes){(char *)result.code, result.size},
                            optimized ? expected : module));
    EXPECT(optimized || (may_fail && fault_fired()));
    EXPECT(optimized || (result.status == OPTIMIZE_UNCHANGED && result.fallback));
    EXPECT(optimized || strstr(result.detail, "out of memory"));
    EXPECT(optimized == (result.refused_bytes == 0));
}

static void run(void)
{
    fault_begin();
    Optimizer *optimizer = optimizer_create();
    PreparedModule *prepared = prepares ? prepared_module_create(module.data, module.size) : NULL;
    EXPECT((optimizer && (prepared || !prepares)) || fault_fired());
    if (optimizer)
        run_job(optimizer, prepared, true);
    fault_end();
    if (optimizer)
        run_job(optimizer, prepared, false);
    prepared_module_destroy(prepared);
    optimizer_destroy(optimizer);
}

static void compile(void)
{
    module = test_compile_glsl(source, "comp", NULL);
}

START_TEST(optimizer_survives_each_failed_allocation)
{
    static const char *const names[] = {"optimize", "a variant", "prepared", "a prepared variant"};
    options = _i % 2 ? &variant : &plain;
    prepares = _i / 2;
    Optimizer *optimizer = optimizer_create();
    OptimizeResult result;
    optimize(optimizer, module.data, module.size, options, &result);
    ck_assert_int_eq(result.status, OPTIMIZE_OPTIMIZED);
    expected = (TestBytes){(char *)result.code, result.size};
    /* The optimizer, a chunk for each arena and one for the tables, each failed in two ways. */
    sweep(&(Scenario){names[_i], run, "calloc malloc", 8, 1});
    optimizer_destroy(optimizer);
}
END_TEST

TCase *optimizer_case(void)
{
    TCase *tcase = test_case("optimizer");
    tcase_add_unchecked_fixture(tcase, compile, NULL);
    tcase_add_loop_test(tcase, optimizer_survives_each_failed_allocation, 0, 4);
    return tcase;
}
