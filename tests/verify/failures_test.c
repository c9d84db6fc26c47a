/* Modules that cannot be judged, and drivers that hang, crash or are missing. */
#include "tests/verify/fixture.h"
#include "tools/verify/plan.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define COUNTER "layout(binding = 0) buffer B { uint n; };"

static VerifyModule healthy(void)
{
    return glsl("comp", COUNTER "void main() { n++; }");
}

/* Takes days on `many_groups`. One endless loop would not do: lavapipe cuts loops short. */
static VerifyModule endless(void)
{
    return glsl("comp", "layout(local_size_x = 1024) in;" COUNTER
                        "void main() { for (int i = 0; i < 60000; i++) atomicAdd(n, 1); }");
}

static const VerifyOptions many_groups = {.groups = {60000, 60000}};

/* The driver's process is the only child that the test has left. */
static pid_t driver_process(void)
{
    char text[32] = "";
    FILE *children = fopen(test_format("/proc/self/task/%d/children", getpid()), "r");
    ck_assert_ptr_nonnull(children);
    ck_assert_ptr_nonnull(fgets(text, sizeof text, children));
    (void)fclose(children);
    pid_t process = (pid_t)strtol(text, NULL, 10);
    ck_assert_int_gt(process, 1);
    return process;
}

START_TEST(bad_bytes_are_not_run)
{
    VerifyModule good = healthy();
    static const char text[] = "#version 450 and so forth...";
    assert_verdict((VerifyModule){"", 0}, good, VERIFY_NOT_RUN, "not SPIR-V");
    assert_verdict((VerifyModule){text, sizeof text - 1}, good, VERIFY_NOT_RUN, "magic");
    assert_verdict((VerifyModule){good.code, 24}, good, VERIFY_NOT_RUN, "at word 5");
    assert_verdict(good, (VerifyModule){good.code, 24}, VERIFY_DIFFERENT, "second run failed");
    VerifyModule cut = {good.code, good.size - sizeof(uint32_t)};
    assert_verdict(cut, good, VERIFY_NOT_RUN, "cut short");
    assert_verdict(good, cut, VERIFY_DIFFERENT, "cut short");
}
END_TEST

START_TEST(other_stages_are_not_run)
{
    VerifyModule geometry =
        glsl("geom", "layout(points) in; layout(points, max_vertices = 1) out; void main() {}");
    assert_verdict(geometry, geometry, VERIFY_NOT_RUN, "only compute, vertex and fragment");
}
END_TEST

START_TEST(clock_is_unstable)
{
    VerifyModule clock = glsl("comp", "#extension GL_ARB_shader_clock : require\n" COUNTER
                                      "void main() { n = clock2x32ARB().x; }");
    assert_verdict(clock, clock, VERIFY_UNSTABLE, "byte 0");
}
END_TEST

START_TEST(missing_driver_is_named)
{
    VerifyModule module = healthy();
    setenv("VK_DRIVER_FILES", test_temp_path("none.json"), 1);
    setenv("VK_ICD_FILENAMES", test_temp_path("none.json"), 1);
    assert_verdict(module, module, VERIFY_NOT_RUN, "no Vulkan");
}
END_TEST

START_TEST(hang_costs_one_run)
{
    char reason[VERIFY_REASON_SIZE];
    verifier_destroy(verifier);
    verifier = verifier_create(3000);
    ck_assert(!verify_run(verifier, endless(), &many_groups, reason));
    ck_assert_str_eq(reason, "the driver did not finish within 3000 ms");
    assert_verdict(healthy(), healthy(), VERIFY_IDENTICAL, "");
}
END_TEST

static pid_t doomed;

static void crash_driver(int number)
{
    (void)number;
    kill(doomed, SIGTERM);
}

START_TEST(driver_is_kept_until_it_dies)
{
    char reason[VERIFY_REASON_SIZE];
    VerifyModule module = healthy();
    VerifyModule slow = endless();
    assert_verdict(module, module, VERIFY_IDENTICAL, "");
    doomed = driver_process();
    assert_verdict(module, module, VERIFY_IDENTICAL, "");
    ck_assert_int_eq(driver_process(), doomed);

    ck_assert(signal(SIGALRM, crash_driver) != SIG_ERR);
    alarm(1);
    ck_assert(!verify_run(verifier, slow, &many_groups, reason));
    ck_assert_contains(reason, "the driver crashed");
    assert_verdict(module, module, VERIFY_IDENTICAL, "");
}
END_TEST

static Failure failure;
static Arena arena = {.failure = &failure};

static bool try_planning(Plan *plan, VerifyModule module)
{
    arena_reset(&arena);
    failure.message[0] = '\0';
    if (setjmp(failure.jump))
        return false;
    plan_build(plan, &(Memory){.arena = &arena},
               reflect_module(&arena, module, &(VerifyOptions){0}));
    return true;
}

/* Planning is the part that meets untrusted words outside the driver's process. */
START_TEST(damaged_modules_are_planned_or_refused)
{
    VerifyModule module =
        glsl(_i ? "vert" : "frag",
             "struct S { mat2 m; float f[2]; }; layout(binding = 0) uniform U { S s[2]; };"
             "layout(binding = 1) uniform sampler2D t[2]; layout(location = 0) in vec2 a[2];"
             "layout(location = 0) out vec4 c; void main() { c = texture(t[1], s[1].m * a[1]); }");
    const uint32_t values[] = {0, 9, 21, UINT32_MAX};
    uint32_t *words = test_alloc(module.size);
    Plan *plan = test_alloc(sizeof *plan);
    int planned = 0;
    for (size_t i = 0; i < module.size / sizeof *words * TEST_COUNT(values); i++) {
        memcpy(words, module.code, module.size);
        words[i / TEST_COUNT(values)] = values[i % TEST_COUNT(values)];
        bool done = try_planning(plan, (VerifyModule){words, module.size});
        ck_assert(done || failure.message[0]);
        planned += done;
    }
    ck_assert_int_gt(planned, 0);
}
END_TEST

/* With one list of decorations for the whole struct, this would take minutes. */
START_TEST(a_struct_with_thousands_of_members_is_planned)
{
    enum { MEMBERS = 8000, ELEMENTS = 200 };
    char *members = test_alloc(MEMBERS * sizeof "uint m0000;");
    for (int i = 0, length = 0; i < MEMBERS; i++)
        length += sprintf(members + length, "uint m%d;", i);
    VerifyModule module =
        glsl("comp", test_format("struct S { %s }; layout(binding = 0) buffer B { S s[%d]; };"
                                 "void main() { s[0].m0++; }",
                                 members, ELEMENTS));
    Plan *plan = test_alloc(sizeof *plan);
    ck_assert_msg(try_planning(plan, module), "%s", failure.message);
    ck_assert_uint_eq(plan->resources[0].size, sizeof(uint32_t) * MEMBERS * ELEMENTS);
}
END_TEST

TCase *failures_case(void)
{
    TCase *tcase = verifier_case("failures");
    tcase_add_test(tcase, bad_bytes_are_not_run);
    tcase_add_test(tcase, other_stages_are_not_run);
    tcase_add_test(tcase, clock_is_unstable);
    tcase_add_test(tcase, missing_driver_is_named);
    tcase_add_test(tcase, hang_costs_one_run);
    tcase_add_test(tcase, driver_is_kept_until_it_dies);
    tcase_add_loop_test(tcase, damaged_modules_are_planned_or_refused, 0, 2);
    tcase_add_test(tcase, a_struct_with_thousands_of_members_is_planned);
    return tcase;
}
