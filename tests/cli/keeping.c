/* Entries and denials are kept through other settings, a cleaned cache folder and an upgrade. */
#include "tests/cli/cli.h"

#include <stdlib.h>

/* In a script. */
#define IS_DENIED "spvcache get a.spv -o b.spv; cmp a.spv b.spv;"
#define IS_ALLOWED "spvcache get a.spv -o b.spv; if cmp a.spv b.spv; then exit 1; fi;"
#define CLEAN "rm -r \"$SPVCACHE_DIR\";"

enum { MODULES = 1500, MIB = 1 << 20 };

/* ---- The cap ---- */

static void configure(const char *text)
{
    test_write_text("config", text);
    setenv("SPVCACHE_CONFIG", "config", 1);
}

static long cap_after_restart(const char *assignment)
{
    /* With a mistyped setting `config` fails, but still answers. */
    const char *script = "spvcache stop; %s spvcache config max-size --json || test $? = 1";
    long foreseen = number_in_json(shell(0, test_format(script, assignment)).out.data, "bytes");
    shell(0, test_format("%s spvcache list", assignment));
    ck_assert_int_eq(statistic("max_bytes"), foreseen);
    return foreseen;
}

START_TEST(a_raised_cap_stays_until_a_smaller_one_is_asked_for)
{
    write_modules("many", MODULES);
    configure("max-size = 1M\n");
    shell(0, "SPVCACHE_MAX_SIZE=16M spvcache warm many");
    ck_assert_int_eq(cap_after_restart(""), 16 * MIB);
    ck_assert_int_eq(statistic("entries"), MODULES);
    shell(0, "spvcache config | grep '^max-size  *= 16M  *# remembered by the cache$'");
    configure("workers = 1\nmax-size = 1024K\n");
    ck_assert_int_eq(cap_after_restart(""), 16 * MIB);
    shell(0, "spvcache stop; echo damaged >\"$SPVCACHE_DIR\"/max-size");
    ck_assert_int_gt(cap_after_restart(""), MIB);
    ck_assert_int_eq(statistic("entries"), MODULES);

    if (_i)
        configure("max-size = 1025K\n");
    ck_assert_int_le(cap_after_restart(_i ? "" : "SPVCACHE_MAX_SIZE=1M"), MIB + 1024);
    ck_assert_int_lt(statistic("entries"), MODULES);
    ck_assert_int_le(cap_after_restart(""), MIB + 1024);
}

START_TEST(the_default_raises_a_cap_and_never_lowers_it)
{
    ck_assert_int_eq(cap_after_restart("SPVCACHE_MAX_SIZE=1M"), MIB);
    ck_assert_int_eq(cap_after_restart(""), 1024L * MIB);
    ck_assert_int_eq(cap_after_restart("SPVCACHE_MAX_SIZE=1500M"), 1500L * MIB);
    ck_assert_int_eq(cap_after_restart(""), 1500L * MIB);
    shell(0, "spvcache stop; spvcache doctor >findings || test $? = 1; grep ' 1.5 GiB$' findings");
    ck_assert_int_eq(cap_after_restart("SPVCACHE_MAX_SIZE=1500MM"), 1500L * MIB);
    configure("max-size = 15OOM\n");
    ck_assert_int_eq(cap_after_restart(""), 1500L * MIB);
    /* The first release recorded no cap. */
    shell(0, "spvcache stop; cd \"$SPVCACHE_DIR\"; rm max-size; truncate -s 1200M cache.mdb");
    ck_assert_int_gt(cap_after_restart(""), 1200L * MIB);
}

/* ---- Denials ---- */

START_TEST(cleaning_the_cache_lifts_no_denial_and_storing_goes_on)
{
    if (_i)
        setenv("SPVCACHE_DIR", test_format("%s/spvcache", getenv("XDG_CACHE_HOME")), 1);
    write_modules("many", 3);
    shell(0, "spvcache deny add a.spv --note wet; spvcache warm many");
    long pid = statistic("pid");
    shell(0, CLEAN "spvcache get many --out-dir out; spvcache list");
    ck_assert_int_eq(statistic("entries"), 3);
    shell(0, CLEAN IS_DENIED "spvcache warm many");
    ck_assert_int_eq(statistic("pid"), pid);
    shell(0, "spvcache stop; test -f \"$SPVCACHE_DIR\"/stats-$UID; spvcache list");
    ck_assert_int_eq(statistic("entries"), 3);
    shell(0, "spvcache stop;" CLEAN IS_DENIED "spvcache deny get a.spv -o - | cmp - a.spv");
    ck_assert_contains(shell(0, "spvcache deny list").out.data, "wet");
    shell(0, test_format("cd $XDG_STATE_HOME/spvcache/%s; [ $(stat -c %%a denied) = 700 ]",
                         _i ? "" : "cache-*"));
    shell(0, "spvcache deny remove a.spv; spvcache stop;" IS_ALLOWED);
}

START_TEST(each_cache_has_its_own_denials_and_takes_them_along)
{
    shell(0, "export SPVCACHE_DIR=$PWD/one; spvcache deny add a.spv; spvcache stop;" CLEAN
             "SPVCACHE_DIR=./one//;" IS_DENIED "spvcache stop;"
             "SPVCACHE_DIR=other;" IS_ALLOWED "spvcache stop;"
             "cp -a one copy; SPVCACHE_DIR=copy;" IS_DENIED "spvcache deny remove a.spv;"
             "spvcache stop; mv one moved; SPVCACHE_DIR=moved;" IS_DENIED
             "spvcache stop;" CLEAN IS_DENIED);
    ck_assert_int_eq(count_matches(shell(0, "ls $XDG_STATE_HOME/spvcache").out.data, "\n"), 3);
}

/* What a kill can leave of the move from `denied` in the cache to `$new`, with a copy in `old`. */
static const char *const moments[] = {
    "cp -a old denied; rm -r $XDG_STATE_HOME",
    "cp -a old denied; rm $(ls $new/* | tail -1); echo half >$new/.spvcache-0-0",
    "cp -a old denied",
    "cp -a old denied; rm $(ls denied/* | tail -1)",
    "true",
};

START_TEST(the_first_releases_denials_are_moved_whenever_a_kill_comes)
{
    bool crosses_file_systems = _i < 2;
    char elsewhere[] = "/dev/shm/spvcache-XXXXXX";
    if (crosses_file_systems) {
        ck_assert_ptr_nonnull(mkdtemp(elsewhere));
        setenv("XDG_STATE_HOME", elsewhere, 1);
    }
    write_modules("many", 2);
    const char *list = shell(0, "spvcache deny add a.spv many/* --note wet >/dev/null;"
                                "spvcache deny list --json")
                           .out.data;
    shell(0, test_format("spvcache stop; cd \"$SPVCACHE_DIR\"; new=$(readlink denied); rm denied;"
                         "cp -a $new old; %s",
                         moments[_i]));
    shell(0, IS_DENIED
          "spvcache stop; (cd \"$SPVCACHE_DIR\"; test -L denied; diff -r old denied/);" CLEAN);
    ck_assert_str_eq(shell(0, "spvcache deny list --json").out.data, list);
    shell(0, "spvcache stop; rm -r $XDG_STATE_HOME");
}

START_TEST(without_a_state_folder_denials_hold_but_cannot_be_changed)
{
    shell(0, "spvcache deny add a.spv; spvcache stop; new=$(readlink \"$SPVCACHE_DIR\"/denied);"
             "rm \"$SPVCACHE_DIR\"/denied; mv $new \"$SPVCACHE_DIR\"; rm -r $XDG_STATE_HOME;"
             "touch $XDG_STATE_HOME;" IS_DENIED);
    ck_assert_contains(shell(1, "spvcache deny remove a.spv").err.data, "Not a directory");
    shell(0, IS_DENIED "spvcache stop; rm $XDG_STATE_HOME;" IS_DENIED
                       "spvcache stop;" CLEAN IS_DENIED);
}

START_TEST(denials_hold_while_the_cache_folder_is_unusable)
{
    shell(0, "spvcache deny add a.spv; spvcache stop;" CLEAN "touch \"$SPVCACHE_DIR\";" IS_DENIED);
}

TCase *keeping_case(void)
{
    TCase *tests = cli_daemon_case("keeping");
    tcase_add_loop_test(tests, a_raised_cap_stays_until_a_smaller_one_is_asked_for, 0, 2);
    tcase_add_test(tests, the_default_raises_a_cap_and_never_lowers_it);
    tcase_add_loop_test(tests, cleaning_the_cache_lifts_no_denial_and_storing_goes_on, 0, 2);
    tcase_add_test(tests, each_cache_has_its_own_denials_and_takes_them_along);
    tcase_add_loop_test(tests, the_first_releases_denials_are_moved_whenever_a_kill_comes, 0,
                        TEST_COUNT(moments));
    tcase_add_test(tests, without_a_state_folder_denials_hold_but_cannot_be_changed);
    tcase_add_test(tests, denials_hold_while_the_cache_folder_is_unusable);
    return tests;
}
