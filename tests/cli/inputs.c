/* Which files are taken, and what becomes of bad ones. */
#include "tests/cli/cli.h"

START_TEST(a_folder_is_taken_as_users_keep_it)
{
    TestRun run =
        shell(0, "mkdir -p in/deep/er in/dir.spv; cd in; echo text >README; touch empty;"
                 "mkfifo pipe.spv; ln -s nowhere broken; ln -s ../a.spv link.spv;"
                 "for n in b.SPV bare deep/er/c.spv dir.spv/d 'e f'; do cp ../a.spv \"$n\";"
                 "done; cd ..; spvcache opt in// --out-dir new/out");
    assert_files("new/out", "b.SPV bare deep/er/c.spv dir.spv/d e f link.spv ");
    assert_holds("new/out/deep/er/c.spv", optimized);
    ck_assert_contains(run.out.data, "6 optimized, 0 unchanged, 0 invalid");
    ck_assert_contains(run.out.data, "4 other files skipped");
    ck_assert_str_eq(run.err.data, "");
}

START_TEST(links_are_followed_but_not_round_a_loop)
{
    shell(0, "mkdir -p in/real; cp a.spv in/real; ln -s real in/alias; ln -s . in/self;"
             "ln -s .. in/real/up; ln -s .. in/outside; ln -s knot in/knot; ln -s in root;"
             "spvcache opt root --out-dir out");
    assert_files("out", "alias/a.spv real/a.spv ");
}

START_TEST(an_out_dir_inside_the_input_is_not_input)
{
    shell(0, "spvcache opt . --out-dir out; spvcache opt . --out-dir \"$PWD/out/\"");
    assert_files(".", "a.spv out/a.spv ");
}

START_TEST(bad_files_are_named_and_the_rest_is_done)
{
    TestRun run =
        shell(1, "mkdir in; cp a.spv in/good.spv; head -c 102 a.spv >in/cut.spv;"
                 "touch in/empty.spv; printf '#version 450\\nvoid main() {}\\n' >in/glsl.spv;"
                 "truncate -s 1T in/huge.spv; ln -s nowhere in/link.spv;"
                 "spvcache opt missing.spv in --out-dir out");
    assert_files("out", "good.spv ");
    test_write_text("err", run.err.data);
    shell(0, "grep 'missing.spv: cannot read: No such file' err; grep 'in/cut.spv: .*word' err;"
             "grep 'in/empty.spv: .*empty' err; grep 'in/glsl.spv: .*GLSL' err;"
             "grep 'in/huge.spv: .*64 MiB' err; grep 'in/link.spv: cannot read' err");
    ck_assert_contains(run.out.data, "1 optimized, 0 unchanged, 6 invalid");
}

START_TEST(an_archive_is_referred_to_warm)
{
    shell(0, "printf '\\201FOSSILIZEDB' >game.foz; truncate -s 1G big.foz; cp a.spv module.foz;"
             "spvcache opt module.foz -o b.spv");
    ck_assert_contains(shell(1, "spvcache get game.foz -o c.spv").err.data, "'spvcache warm'");
    ck_assert_contains(shell(1, "spvcache opt big.foz -o c.spv").err.data, "'spvcache warm'");
}

START_TEST(pipes_are_read_to_their_end_or_the_limit)
{
    shell(0, "(head -c 100 a.spv; sleep 0.05; tail -c +101 a.spv) | spvcache opt - -o b.spv;"
             "spvcache opt <(cat a.spv) -o c.spv");
    assert_holds("b.spv", optimized);
    assert_holds("c.spv", optimized);
    ck_assert_contains(shell(1, "spvcache opt /dev/zero -o d.spv").err.data, "64 MiB");
}

START_TEST(a_folder_without_shaders_gets_a_warning)
{
    ck_assert_contains(shell(0, "mkdir in; spvcache opt in --out-dir out").err.data, "no SPIR-V");
}

START_TEST(a_folder_that_cannot_be_searched_is_an_error)
{
    TestRun run = shell(
        1, "mkdir -p in/sub; cp a.spv in/sub; chmod 400 in; trap 'chmod 700 in' 0;" UNPRIVILEGED
           "spvcache opt in --out-dir out");
    ck_assert_contains(run.err.data, "in/sub: cannot read: Permission denied");
}

START_TEST(the_unfinished_output_of_another_run_is_not_input)
{
    shell(0, "head -c 100 a.spv >.spvcache-7-0; spvcache opt . --out-dir out");
    assert_files("out", "a.spv ");
}

TCase *inputs_case(void)
{
    TCase *tests = cli_case("inputs");
    tcase_add_test(tests, a_folder_is_taken_as_users_keep_it);
    tcase_add_test(tests, links_are_followed_but_not_round_a_loop);
    tcase_add_test(tests, an_out_dir_inside_the_input_is_not_input);
    tcase_add_test(tests, bad_files_are_named_and_the_rest_is_done);
    tcase_add_test(tests, an_archive_is_referred_to_warm);
    tcase_add_test(tests, pipes_are_read_to_their_end_or_the_limit);
    tcase_add_test(tests, a_folder_without_shaders_gets_a_warning);
    tcase_add_test(tests, a_folder_that_cannot_be_searched_is_an_error);
    tcase_add_test(tests, the_unfinished_output_of_another_run_is_not_input);
    return tests;
}
