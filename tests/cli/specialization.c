/* --spec, --freeze, --entry and the options on debug information. */
#include "tests/cli/cli.h"

static const char *disassembly_of(const char *path)
{
    TestBytes code = test_read_file(path);
    return test_disassemble(code.data, code.size);
}

/* Each text gives the same module as the bits that it stands for. */
static const struct {
    int id;
    const char *text, *bits;
} values[] = {
    {0, "true", "1"},
    {0, "False", "0"},
    {1, "-2147483648", "0x80000000"},
    {1, "010", "0xa"},
    {1, "-0x10", "0xfffffff0"},
    {2, "4294967295", "0xFFFFFFFF"},
    {3, "1", "0x3f800000"},
    {3, "-0", "0x80000000"},
    {2, "16u", "0x10"},
    {2, "0xfU", "15"},
    {3, "1.5f", "0x3fc00000"},
    {3, "2.F", "0x40000000"},
    {3, "0", "0x0"},
    {4, "0.1lf", "0x3fb999999999999a"},
    {5, "1.0hf", "0x3c00"},
    {7, "7ul", "0x7"},
    {3, "1e-45", "0x00000001"},
    {3, "-inf", "0xff800000"},
    {3, "0x1.8p1", "0x40400000"},
    {4, "0.1", "0x3fb999999999999a"},
    {5, "0.1", "0x2e66"},
    {5, "65519", "0x7bff"},
    {5, "2049", "0x6800"},
    {5, "2051", "0x6802"},
    {5, "-6e-8", "0x8001"},
    {5, "nan", "0x7e00"},
    {6, "-128", "0x80"},
    {7, "18446744073709551615", "0xffffffffffffffff"},
};

START_TEST(text_is_read_by_the_constants_type)
{
    for (int i = 0; i < TEST_COUNT(values); i++)
        shell(0, test_format("spvcache opt " VARIANTS " -o text --spec %d=%s;"
                             "spvcache opt " VARIANTS " -o bits --spec %d=%s; cmp text bits",
                             values[i].id, values[i].text, values[i].id, values[i].bits));
}

START_TEST(named_constants_are_frozen_and_freeze_takes_the_rest)
{
    shell(0, "spvcache opt " VARIANTS " -o some --spec 1=3 --spec 1=-9 --spec 3=2.5 --spec 6=-2;"
             "spvcache opt " VARIANTS " -o all --spec 0=true --freeze");
    const char *some = disassembly_of("some");
    ck_assert_contains(some, "OpConstant %int -9");
    ck_assert_contains(some, "OpConstant %float 2.5");
    ck_assert_contains(some, "OpConstant %char -2");
    ck_assert_int_eq(count_matches(some, "SpecId"), 5);
    ck_assert_int_eq(count_matches(disassembly_of("all"), "Spec"), 0);
}

START_TEST(constants_go_by_name_and_in_lists)
{
    shell(0, "spvcache opt " VARIANTS " -o ids --spec 0=true --spec 1=4 --spec 3=0.5;"
             "for o in 0=true,1=4,3=0.5 'flag = true, whole=4, single=.5f'"
             "    1=9,whole=4,single=7,3=0.5,0=1; do"
             "  spvcache opt " VARIANTS " -o other --spec \"$o\"; cmp ids other;"
             "done");
    TestRun run = shell(1, "spvcache opt " VARIANTS " --strip-debug -o - |"
                           "spvcache opt - -o b --spec whole=4 --freeze");
    ck_assert_contains(run.err.data, "no constant of the module has that name");
    run = shell(1, "spirv-dis " VARIANTS " | sed 's/\"natural\"/\"whole\"/' | spirv-as -o - - |"
                   "spvcache opt - -o b --spec whole=4");
    ck_assert_contains(run.err.data, "both have that name");
    ck_assert(!test_file_exists("b"));
}

static const struct {
    const char *option, *complaint;
} refused[] = {
    {"--spec 0=2", "0=2: the constant is a bool"},
    {"--spec 1=2147483648", "out of range for a 32-bit signed integer"},
    {"--spec 1=1.5", "not a 32-bit signed integer"},
    {"--spec 2=-1", "out of range for a 32-bit unsigned integer"},
    {"--spec 2=0x100000000", "out of range"},
    {"--spec 1=1.5f", "not a 32-bit signed integer"},
    {"--spec 3=0x10", "ambiguous for a 32-bit float"},
    {"--spec 3=0x1f", "ambiguous for a 32-bit float"},
    {"--spec 4=0x3f800000", "all 16 hexadecimal digits"},
    {"--spec singel=1", "singel=1: no constant of the module has that name"},
    {"--spec 3=true", "not a 32-bit float"},
    {"--spec 3=1e39", "out of range"},
    {"--spec 3=1e-60", "out of range"},
    {"--spec 4=1e999", "out of range for a 64-bit float"},
    {"--spec 5=65520", "out of range for a 16-bit float"},
    {"--spec 6=-129", "out of range for an 8-bit signed integer"},
    {"--spec 7=18446744073709551616", "out of range"},
    {"--entry absent", "no entry point named 'absent'"},
};

START_TEST(what_does_not_fit_the_module_is_an_error)
{
    for (int i = 0; i < TEST_COUNT(refused); i++) {
        TestRun run = shell(1, test_format("spvcache opt " VARIANTS " -o b %s", refused[i].option));
        ck_assert_contains(run.err.data, refused[i].complaint);
        ck_assert(!test_file_exists("b"));
    }
}

START_TEST(an_id_that_the_module_lacks_is_a_warning)
{
    TestRun run = shell(0, "spvcache opt a.spv -o b --spec 8=1 --spec 9=0.5 --json");
    ck_assert_contains(run.err.data, "warning: ignored --spec for ids that the module lacks: 8, 9");
    ck_assert_contains(run.out.data, "\"warning\": \"ignored");
    assert_holds("b", optimized);
    run = shell(1, "head -c 50 " VARIANTS " | spvcache opt - -o c --spec 1=1");
    ck_assert(!test_contains(run.err.data, "warning"));
}

START_TEST(get_and_warm_make_an_entry_of_each_variant)
{
    shell(0, "trap 'spvcache stop' EXIT; export SPVCACHE_SOCKET=$SPVCACHE_DIR/socket;"
             "for o in '' '--spec 7=9 --spec 6=-1 --spec 5=1 --spec 0=1' --freeze --strip-debug "
             "    --keep-debug --for-driver '--entry main'; do"
             "  spvcache warm " VARIANTS " $o --json | grep '\"miss\"';"
             "  spvcache get " VARIANTS " $o -o got --json | grep '\"hit\"';"
             "  spvcache opt " VARIANTS " $o -o made; cmp got made;"
             "done;"
             "spvcache get " VARIANTS " --strip-debug -o bare");
    ck_assert_contains(disassembly_of("got"), "OpName");
    ck_assert(!test_contains(disassembly_of("bare"), "OpName"));
}

TCase *specialization_case(void)
{
    TCase *tests = cli_case("specialization");
    tcase_add_test(tests, text_is_read_by_the_constants_type);
    tcase_add_test(tests, named_constants_are_frozen_and_freeze_takes_the_rest);
    tcase_add_test(tests, what_does_not_fit_the_module_is_an_error);
    tcase_add_test(tests, an_id_that_the_module_lacks_is_a_warning);
    tcase_add_test(tests, get_and_warm_make_an_entry_of_each_variant);
    tcase_add_test(tests, constants_go_by_name_and_in_lists);
    return tests;
}
