/* Each way of slipping into undefined behaviour is noticed, and a harmless cut is not refused. */
#include "tests/random/cases.h"
#include "tests/random/trial.h"
#include "tests/random/words.h"

static TestBytes compile_body(const char *body)
{
    TestBytes code;
    const char *complaint =
        compile_shader(test_format("#version 450\n"
                                   "#define lane gl_GlobalInvocationID.x\n"
                                   "layout(local_size_x = 4) in;\n"
                                   "layout(binding = 1) buffer Results { uvec4 results[]; };\n"
                                   "struct Mixed { bool b; vec2 v[2]; double d; uint u; } global;\n"
                                   "shared uint tile[4];\n"
                                   "void main() { %s }\n",
                                   body),
                       0, false, &code);
    ck_assert_msg(!complaint, "%s", complaint);
    return code;
}

static const struct {
    const char *body;
    const char *complaint;
} cuts[] = {
    {"results[lane].x = lane / 2u;", NULL},
    {"tile[lane] = lane; barrier(); results[lane].x = tile[1];", NULL},
    {"results[lane].x = lane / 0u;", "divides by zero"},
    {"results[0].x = lane;", "race"},
    {"results[lane] = results[1];", "race"},
    {"tile[0] = lane; barrier(); results[lane].x = tile[1];", "race"},
    {"tile[lane] = lane; results[lane].x = tile[1];", "barrier"},
    {"barrier(); results[lane].x = tile[1];", "store"},
};

START_TEST(new_risks_are_refused)
{
    TestBytes before =
        compile_body("tile[lane] = lane; barrier(); results[lane].x = tile[1] / 2u;");
    const char *complaint = undefined_behaviour_added(before, compile_body(cuts[_i].body));
    if (cuts[_i].complaint)
        ck_assert_msg(test_contains(complaint, cuts[_i].complaint), "%s passed", cuts[_i].body);
    else
        ck_assert_pstr_eq(complaint, NULL);
}
END_TEST

START_TEST(only_undefined_values_change_when_filled)
{
    RandomShader shader = {.groups = 1, .expected = {7, 0x55, 0x55, 0x55}};
    TestBytes code =
        compile_body("uint set = 7u, unset; if (lane > 0u) return;"
                     "results[0].x = set; results[0].y = unset; results[0].z = global.u;"
                     "Mixed local; results[0].w = local.b ? local.u : 0u;");
    /* The second form has undefs in place of the variables. */
    OptimizeOptions to_ssa = {.passes = "scalar-replacement,ssa-rewrite"};
    TestBytes forms[] = {code, job_run(code, to_ssa, INJECT_NOTHING).output};
    ck_assert_contains(test_disassemble(forms[1].data, forms[1].size), "OpUndef");
    Verifier *verifier = device_create();
    for (int i = 0; i < TEST_COUNT(forms); i++) {
        TestBytes filled = instrument(forms[i]);
        test_assert_valid_spirv(filled.data, filled.size);
        const char *complaint = device_complaint(verifier, &shader, filled, 0);
        ck_assert_pstr_eq(complaint, NULL);
    }
    verifier_destroy(verifier);
}
END_TEST

START_TEST(only_shaders_that_never_end_are_refused)
{
    RandomShader shader = {.groups = 1};
    TestBytes finite =
        instrument(compile_body("for (uint i = 0u; i < 100u; i++) results[lane].x = 0u;"));
    TestBytes endless = instrument(compile_body("while (lane == 2u) results[lane].x = 0u;"));
    TestBytes stranded = compile_body("results[lane].x = 0u;");
    ((uint32_t *)stranded.data)[stranded.size / sizeof(uint32_t) - 2] ^=
        SpvOpReturn ^ SpvOpUnreachable;
    test_assert_valid_spirv(finite.data, finite.size);
    Verifier *verifier = device_create();
    const char *of_finite = device_complaint(verifier, &shader, finite, 0);
    const char *of_endless = device_complaint(verifier, &shader, endless, 0);
    const char *of_stranded = device_complaint(verifier, &shader, instrument(stranded), 0);
    verifier_destroy(verifier);
    ck_assert_pstr_eq(of_finite, NULL);
    ck_assert_pstr_eq(of_endless, "it never ends");
    ck_assert_pstr_eq(of_stranded, "it never ends");
}
END_TEST

TCase *well_defined_case(void)
{
    TCase *tcase = test_case("well_defined");
    tcase_add_loop_test(tcase, new_risks_are_refused, 0, TEST_COUNT(cuts));
    tcase_add_test(tcase, only_undefined_values_change_when_filled);
    tcase_add_test(tcase, only_shaders_that_never_end_are_refused);
    return tcase;
}
