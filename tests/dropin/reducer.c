/* spvcache-reduce, beside spirv-reduce. */
#include "tests/dropin/dropin.h"

START_TEST(test_reduces_as_the_command_does)
{
    shell(0, "ln -s $SPVCACHE_BUILD/spvcache-reduce spirv-reduce\n"
             "./spirv-reduce a.spv -o x.spv --target-function=0 -- grep -q values\n"
             "spvcache reduce a.spv -o y.spv -- grep -q values; cmp x.spv y.spv; spirv-val x.spv");
    ck_assert_uint_lt(test_read_file("x.spv").size, sample.size / 2);
    assert_files(".", "a.spv spirv-reduce x.spv y.spv ");
    shell(0,
          "spvcache-reduce a.spv -o x.spv --target-function=4 true; spirv-dis x.spv | grep Source");
}
END_TEST

/* Each runs ./note with the arguments "-v", "two words" or nothing, and then the candidate. */
static const char *const conventions[] = {
    "a.spv -o x.spv ./note",
    "-o x.spv -- a.spv ./note -v",
    "a.spv './note -v' \"'two words'\" -o x.spv",
    "a.spv -o x.spv -- 'true &&' ./note -v",
};

START_TEST(test_gets_the_same_arguments)
{
    test_write_text("note",
                    "#!/bin/bash\ntest -s \"${@: -1}\" && printf '[%s]' \"${@:1:$#-1}\" >$LOG\n");
    shell(0, test_format("chmod +x note; for tool in spirv-reduce spvcache-reduce; do\n"
                         "LOG=$tool.log $tool --step-limit=1 %s; done\n"
                         "cmp spirv-reduce.log spvcache-reduce.log",
                         conventions[_i]));
}
END_TEST

START_TEST(test_keeps_tested_modules)
{
    shell(0, "mkdir 'a b'; TMPDIR=\"$PWD/a b\" spvcache-reduce a.spv -o x.spv --step-limit=2 "
             "--temp-file-prefix='a b/t' -- test -s; cmp a.spv 'a b/t0000.spv'; cmp x.spv 'a "
             "b/t0002.spv'");
    assert_files("'a b'", "t0000.spv t0001.spv t0002.spv ");
    TestRun run = shell(1, "spvcache-reduce a.spv -o x.spv --temp-file-prefix=missing/ true");
    ck_assert_contains(run.err.data, "cannot write missing/0000.spv");
}
END_TEST

static const Refusal refusals[] = {
    {"a.spv -o x.spv false", "does not show the fault"},
    {"a.spv -o x.spv", "a test are needed"},
    {"a.spv true", "-o OUT"},
    {"missing.spv -o x.spv true", "missing.spv: cannot read"},
    {"a.spv -o x.spv ./missing", "not found"},
    {"a.spv -o x.spv --jobs=2 true", "unknown flag '--jobs=2'"},
    {"a.spv -o x.spv --step-limit 3 true", "--step-limit: needs =N"},
    {"a.spv -o x.spv --temp-file-prefix true", "--temp-file-prefix: needs =PREFIX"},
    {"a.spv -o x.spv --target-function=999 true", "999"},
};

START_TEST(test_fails_where_spirv_reduce_does)
{
    assert_both_refuse("reduce", refusals[_i]);
}
END_TEST

START_TEST(test_takes_every_flag)
{
    shell(
        0,
        "flags=$(spirv-reduce --help | grep -oP '^  \\K--(?!version)[\\w-]+$')\n"
        "test $(wc -l <<<$flags) -ge 7; spvcache-reduce $flags --step-limit=1 a.spv -o x.spv true\n"
        "help=$(spvcache-reduce --help); for flag in $flags; do [[ $help = *$flag* ]]; done");
}
END_TEST

/* This validator wants a flag, and accepts nothing but the input. */
START_TEST(test_obeys_the_validator)
{
    test_write_text("spirv-val",
                    "#!/bin/bash\n[[ $* = *--skip-block-layout* ]] && cmp a.spv \"${@: -1}\"\n");
    const char *command = "chmod +x spirv-val; PATH=$PWD:$PATH spvcache-reduce a.spv -o x.spv "
                          "--step-limit=2 true %s";
    assert_refused((Refusal){test_format(command, ""), "needs a valid input"});
    assert_refused((Refusal){"PATH=$SPVCACHE_BUILD spvcache-reduce --fail-on-validation-error "
                             "a.spv -o x.spv true",
                             "--fail-on-validation-error needs spirv-val"});
    shell(0, test_format(command, "--skip-block-layout"));
    assert_holds("x.spv", sample);
    TestRun run = shell(1, test_format(command, "--skip-block-layout --fail-on-validation-error"));
    ck_assert_contains(run.err.data, "spirv-val rejects a candidate made by");
    assert_holds("x.spv", sample);
}
END_TEST

TCase *reducer_case(void)
{
    TCase *tests = cli_case("reducer");
    tcase_add_test(tests, test_reduces_as_the_command_does);
    tcase_add_loop_test(tests, test_gets_the_same_arguments, 0, TEST_COUNT(conventions));
    tcase_add_test(tests, test_keeps_tested_modules);
    tcase_add_loop_test(tests, test_fails_where_spirv_reduce_does, 0, TEST_COUNT(refusals));
    tcase_add_test(tests, test_takes_every_flag);
    tcase_add_test(tests, test_obeys_the_validator);
    return tests;
}
