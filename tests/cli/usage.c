/* The command line. */
#include "tests/cli/cli.h"

static const struct {
    const char *arguments;
    const char *complaint;
} mistakes[] = {
    {"", "Usage:"},
    {"optimise a.spv", "unknown command 'optimise'"},
    {"help optimise", "unknown command 'optimise'"},
    {"opt", "no input"},
    {"warm", "no input"},
    {"opt a.spv", "-o OUT or --out-dir DIR"},
    {"opt a.spv -o", "-o needs a value"},
    {"opt a.spv -o ''", "empty"},
    {"opt a.spv -o x -o y", "twice"},
    {"opt a.spv -o x --out-dir y", "not both"},
    {"opt a.spv a.spv -o x", "one input"},
    {"opt . -o x", "is a folder"},
    {"opt a.spv -o .", "is a folder"},
    {"opt - --out-dir x", "standard input"},
    {"warm - -", "only once"},
    {"opt a.spv -o x --pass cfg-cleanup", "unknown option '--pass'"},
    {"opt a.spv -o x --json=no", "takes no value"},
    {"opt a.spv -o x -j 0", "'0'"},
    {"opt a.spv -o x -j2x", "'2x'"},
    {"opt a.spv -o x --passes no-such-pass", "no-such-pass"},
    {"get a.spv -o x --skip no-such-pass", "no-such-pass"},
    {"opt a.spv -o x --spec 1", "needs ID=VALUE"},
    {"opt a.spv -o x --spec -1=1", "the id must be"},
    {"opt a.spv -o x --spec 3=1,5", "on each side of a comma"},
    {"get a.spv -o x --spec 1=", "the value must be"},
    {"warm a.spv --spec 1=12abc", "the value must be"},
    {"opt a.spv -o x --strip-debug --keep-debug", "both stripped and kept"},
    {"opt a.spv -o x --strip-debug --skip strip-debug", "both stripped and kept"},
    {"verify a.spv a.spv a.spv", "IN and OTHER"},
    {"verify . a.spv", "OTHER must be one too"},
    {"verify a.spv a.spv --skip ccp", "nothing is optimized"},
    {"verify a.spv --timeout nan", "'nan'"},
    {"verify a.spv --timeout 1M", "--timeout '1M' is ambiguous"},
    {"clear --older-than 1M", "--older-than '1M' is ambiguous"},
    {"stats --watch 1M", "--watch '1M' is ambiguous"},
    {"config --exit-when-idle 1M", "--exit-when-idle '1M' is ambiguous"},
    {"warm a.spv -o x", "'-o'"},
    {"clear a.spv", "no argument"},
    {"clear --app=", "not an empty string"},
    {"clear --older-than 30", "with a unit"},
    {"clear --older-than 1d --older-than 2d", "given twice"},
    {"list --hash 12ab", "32 hexadecimal digits"},
    {"deny", "say what to do"},
    {"deny forbid a.spv", "unknown action 'forbid'"},
    {"deny add", "needs a shader's hash or file"},
    {"deny list a.spv", "too many arguments for 'deny list': 'a.spv'"},
    {"deny get a.spv", "-o OUT"},
    {"deny remove a.spv --note x", "--note is for 'deny add'"},
};

START_TEST(wrong_usage_is_named_and_nothing_is_done)
{
    for (int i = 0; i < TEST_COUNT(mistakes); i++) {
        TestRun run = shell(2, test_format("spvcache %s", mistakes[i].arguments));
        ck_assert_contains(run.err.data, mistakes[i].complaint);
        ck_assert_str_eq(run.out.data, "");
    }
    ck_assert_str_eq(shell(0, "ls -A . $SPVCACHE_DIR/ | grep -v : | xargs").out.data, "a.spv\n");
}

START_TEST(each_command_has_help)
{
    static const char *const commands[] = {"opt",    "get",  "warm",  "run",  "verify",
                                           "reduce", "deny", "stats", "stop", "clear"};
    const char *overview = shell(0, "spvcache --help").out.data;
    for (int i = 0; i < TEST_COUNT(commands); i++) {
        ck_assert_contains(overview, test_format("\n  %s ", commands[i]));
        const char *help = shell(0, test_format("spvcache %s --help", commands[i])).out.data;
        ck_assert_contains(help, test_format("Example: spvcache %s", commands[i]));
    }
    ck_assert_contains(shell(0, "spvcache help opt").out.data, "ssa-rewrite");
    ck_assert_str_eq(shell(0, "spvcache --version").out.data, "spvcache " SPVCACHE_VERSION "\n");
}

START_TEST(options_take_every_usual_spelling)
{
    shell(0, "cp a.spv ./-a.spv; spvcache opt -j2 --jobs=3 -ob.spv -- -a.spv;"
             "spvcache opt --output=c.spv a.spv -j 1000");
    assert_holds("b.spv", optimized);
    assert_holds("c.spv", optimized);
    test_assert_valid_spirv(optimized.data, optimized.size);
}

START_TEST(passes_and_skip_reach_the_optimizer_and_add_up)
{
    shell(0, "spvcache opt a.spv -o one --passes ssa-rewrite,cfg-cleanup;"
             "spvcache opt a.spv -o two --passes ssa-rewrite --passes cfg-cleanup; cmp one two;"
             "spvcache opt a.spv -o skipped --skip ssa-rewrite --skip cfg-cleanup;"
             "spvcache opt a.spv -o other --passes cfg-cleanup");
    static const char *const outputs[] = {"two", "skipped", "other"};
    for (int i = 0; i < TEST_COUNT(outputs); i++) {
        TestBytes output = test_read_file(outputs[i]);
        ck_assert_int_eq(test_contains(test_disassemble(output.data, output.size), "OpPhi"),
                         i == 0);
    }
}

TCase *usage_case(void)
{
    TCase *tests = cli_case("usage");
    tcase_add_test(tests, wrong_usage_is_named_and_nothing_is_done);
    tcase_add_test(tests, each_command_has_help);
    tcase_add_test(tests, options_take_every_usual_spelling);
    tcase_add_test(tests, passes_and_skip_reach_the_optimizer_and_add_up);
    return tests;
}
