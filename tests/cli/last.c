/* The records of launches, in `spvcache last` and in `spvcache stats`. */
#include "tests/cli/run.h"

#define RECORDS "$XDG_STATE_HOME/spvcache"

/* In a script: `play GAME FILE` launches a game that counts what the file has. */
#define PLAY "play() { spvcache run --app \"$1\" sh -c '" COUNT("$0") "' $2; };"

/* In a script: waits for the watchers. */
#define SETTLE AWAIT "await '! ls " RECORDS "/launch-* &>/dev/null';"

static const char *last(const char *game)
{
    return shell(0, test_format("spvcache last --json %s", game)).out.data;
}

static void play_three_times(void)
{
    write_counts("five", 5);
    write_counts("nine", 9);
    shell(0, PLAY "play 'Old Game' nine; play 'Old Game' five; SteamAppId=7 play Old nine");
}

START_TEST(each_games_last_launch_is_shown_with_no_daemon)
{
    ck_assert_contains(shell(0, "spvcache last").err.data, "no launch is recorded");
    play_three_times();
    shell(0, SETTLE "spvcache stop");
    assert_prints("spvcache last | sed -E 's/[0-9-]{10} [0-9:]{5}/DATE/'",
                  "pipelines  driver had  compiled  in driver    waiting  launched          game\n"
                  "        9           6         2      1.5 s   250.0 ms  DATE  Old (7)\n"
                  "        5           2         2      1.5 s   250.0 ms  DATE  Old Game\n");
    assert_prints(
        "spvcache last 'd gAME' | sed 's/launched .*//'",
        "Old Game, \n  5 pipelines: 2 the driver had, 2 compiled, 1 only linked\n"
        "  1.5 s in the driver, 250.0 ms waiting for spvcache\n"
        "  1 pipeline from preprocessed shaders; 4 requests to the daemon, 1 unchanged\n");
    ck_assert_str_eq(last("old"), last("7"));
    ck_assert_contains(last("7"), "{\"game\": \"Old\", \"steam_id\": 7, \"started\": ");
    ck_assert_int_eq(count_matches(last("ol"), "\n"), 2);
    ck_assert_contains(shell(1, "spvcache last new").err.data, "no launch of 'new'");
    shell(2, "spvcache last Old Game");
    assert_prints("stat -c %a " RECORDS, "700\n");
}

START_TEST(stats_sums_the_launches_until_it_is_zeroed)
{
    play_three_times();
    shell(0, "spvcache stats --zero; spvcache stats --json | grep '^{\"launches\": 0, "
             "\"pipelines\": 0'");
    ck_assert_int_eq(number_in_json(last("7"), "pipelines"), 9);
    play_three_times();
    const char *json = shell(0, "spvcache stats --json").out.data;
    ck_assert_contains(json,
                       "{\"launches\": 3, \"pipelines\": 23, \"driver_had\": 14, \"compiled\": 6,");
    ck_assert_contains(json, "{\"game\": \"Old Game\", \"launches\": 2, \"pipelines\": 14,");
    shell(
        0,
        "spvcache stats >list; grep '^pipelines  *23$' list; grep '^driver_seconds  *4.500$' list");
    const char *metrics = shell(0, "spvcache stop; spvcache stats --prometheus").out.data;
    ck_assert_contains(metrics,
                       "pipelines_total{game=\"Old\",steam_id=\"7\",result=\"driver_had\"} 6\n");
    ck_assert_contains(metrics,
                       "waited_seconds_total{game=\"Old Game\",steam_id=\"0\"} 0.500000000\n");
    const char *shown = on_terminal(1, "NO_COLOR=1 spvcache stats");
    ck_assert_contains(shown, "  the driver had   60.9% [############        ] 14\r\n");
    ck_assert_contains(shown,
                       "       14           8         4      3.0 s   500.0 ms         2  Old Game");
}

START_TEST(launches_at_once_and_within_each_other_count_once)
{
    write_counts("five", 5);
    test_write_text("many", PLAY "for i in {1..8}; do play same five & done; wait");
    TestRun run = shell(0, "spvcache run --json bash many;" SETTLE);
    ck_assert_int_eq(number_in_json(run.err.data, "pipelines"), 40);
    ck_assert_int_eq(statistic("pipelines"), 40);
    ck_assert_int_eq(statistic("launches"), 9);
}

/* The end of a process namespace kills all that is in it at once, the watcher too. */
#define KILLED(script) "unshare -r --pid --fork --mount-proc bash -ec '" script "';"

START_TEST(a_launch_outlasts_the_killing_of_all_its_processes)
{
    write_counts("five", 5);
    test_write_text("game",
                    "echo $SPVCACHE_TALLY >tally; " COUNT("five") "; touch counted; sleep 60");
    test_write_text("launcher", AWAIT "spvcache run bash game & await 'test -e counted'");
    shell(0, KILLED("bash launcher") "test -e $(<tally)");
    ck_assert_contains(last("game"), "\"running\": false, \"pipelines\": 5,");
    /* The next launch tidies up. */
    shell(0, "spvcache run true;" SETTLE "await '! test -e $(<tally)'");
    ck_assert_int_eq(number_in_json(last("game"), "pipelines"), 5);
}

START_TEST(the_counts_outlast_a_crash_of_the_machine)
{
    write_counts("five", 5);
    test_write_text("game", COUNT("five") "; sleep 60");
    test_write_text("launcher", AWAIT "spvcache run bash game &"
                                      "await \"grep -q 'pipelines.:.5' " RECORDS "/launch-*\"");
    shell(0, KILLED("mount -t tmpfs none /dev/shm; bash launcher"));
    ck_assert_contains(last("game"), "\"running\": false, \"pipelines\": 5,");
}

START_TEST(a_daemon_that_did_not_start_is_remembered)
{
    shell(0, "SPVCACHE_SOCKET=$PWD/a.spv spvcache run true");
    ck_assert_contains(shell(0, "spvcache last true").out.data,
                       "warning: the daemon did not start");
    ck_assert_contains(shell(0, "spvcache last").out.data, "did not always answer");
}

START_TEST(a_mistyped_program_is_not_recorded)
{
    shell(0, "spvcache run true");
    shell(127, "spvcache run truee");
    shell(127, "spvcache run --report truee");
    assert_prints("spvcache last | awk 'NR > 1 { print $NF }'", "true\n");
}

START_TEST(a_game_gets_a_telling_name)
{
    static const char *const cases[][2] = {
        {"SteamAppId=620 reaper SteamLaunch AppId=620 -- proton run /g/portal2.exe", "Portal 2"},
        {"STEAM_COMPAT_APP_ID=620 SPVCACHE_APP=mine wine a.exe", "mine"},
        {"SteamAppId=9 steam-launch-wrapper -- reaper SteamLaunch AppId=9 -- /g/hl.sh -x", "hl.sh"},
        {"LUTRIS_GAME_UUID=1 GAME_NAME='Two Words' GAMEID=umu-1 wine a.exe", "Two Words"},
        {"GAME_NAME=stray wine start.exe /wait 'C:\\Games\\Best.EXE' b.exe", "Best.EXE"},
        {"SteamAppId=0 HEROIC_APP_NAME=Owl gamemoderun /g/start.sh", "Owl"},
        {"GAMEID=umu-12 umu-run /g/disc.iso", "umu-12"},
        {"GAMEID=umu-default gamescope -F fsr -- env A=/b nice -n 5 python3 -u /g/a.py b", "a.py"},
        {"taskset -c 0-3 /g/native -- other", "native"},
        {"sh -c 'exec /g/a'", "sh"},
    };
    shell(0, "apps=.steam/root/steamapps; mkdir -p $apps;"
             "echo '\"AppState\" { \"name\" \"Portal 2\" }' >$apps/appmanifest_620.acf");
    for (int i = 0; i < TEST_COUNT(cases); i++) {
        const char *script = "HOME=$PWD spvcache run --json PATH=/none SPVCACHE_DISABLE=1 %s";
        ck_assert_contains(shell(127, test_format(script, cases[i][0])).err.data,
                           test_format("\"game\": \"%s\"", cases[i][1]));
    }
}

START_TEST(programs_of_one_name_keep_their_own_records)
{
    write_counts("five", 5);
    write_counts("nine", 9);
    test_write_text("start.sh", COUNT("$1"));
    shell(0, "mkdir a b; cp start.sh a; cp start.sh b; spvcache run sh a/start.sh nine;"
             "spvcache run sh b/start.sh nine; (cd b; spvcache run sh start.sh ../five);" SETTLE);
    assert_prints("spvcache last | awk 'NR > 1 { print $1, $NF }' | sed \"s|$(pwd -P)||\"",
                  "5 /b/start.sh\n9 /a/start.sh\n");
    ck_assert_contains(last("start.sh"), "/a/start.sh\", \"started\"");
    /* The statistics know games by name alone. */
    ck_assert_contains(shell(0, "spvcache stats --json").out.data,
                       "{\"game\": \"start.sh\", \"launches\": 3, \"pipelines\": 23,");
}

START_TEST(the_mounts_of_an_appimage_share_a_record)
{
    shell(0, "for mount in TinyAAAAAA OtherBBBBBB TinyCCCCCC; do mkdir -p .mount_$mount/bin;"
             "  touch .mount_$mount/bin/game; spvcache run --report sh .mount_$mount/bin/game;"
             "done;" SETTLE);
    assert_prints("spvcache last | grep -o 'mount_[A-Za-z]*'",
                  "mount_TinyCCCCCC\nmount_OtherBBBBBB\n");
    assert_prints("ls " RECORDS " | grep -c game-", "2\n");
}

START_TEST(a_name_stays_text)
{
    shell(0, "for name in ../../out $'a\"\\e[2J\\n\\xff' $(printf %0999d 0); do"
             "  spvcache run --app \"$name\" true; done;" SETTLE);
    assert_prints("cd " RECORDS "; ls | grep -cx 'game-[0-9a-f]*.json'", "3\n");
    const char *table = shell(0, "spvcache last").out.data;
    ck_assert_contains(table, "  ../../out\n");
    ck_assert_contains(table, "  a\"\\x1b[2J\\x0a\\xff\n");
    shell(0, "spvcache last 'a\"\\x1b[2J\\x0a\\xff'");
    shell(0, "spvcache last --json | python3 -m json.tool --json-lines | grep 61221b5b324a0aff");
}

START_TEST(records_that_cannot_be_used_do_no_harm)
{
    shell(0, "spvcache run true;" SETTLE "echo '{\"version\": 2}' | tee newer >" RECORDS "/game-*");
    ck_assert_contains(shell(0, "spvcache last").err.data, "is of a newer release");
    shell(0, "spvcache run true;" SETTLE "cmp newer " RECORDS "/game-*; echo '{\"ver' >" RECORDS
             "/game-*");
    ck_assert_contains(shell(0, "spvcache last").err.data, "is damaged");
    shell(0, "spvcache run true;" SETTLE "spvcache last true");

    TestRun run = shell(0, AWAIT "tally=$(XDG_STATE_HOME=$PWD/a.spv spvcache run printenv "
                                 "SPVCACHE_TALLY); await '! test -e $tally'");
    ck_assert_contains(run.err.data, "warning: this launch is not recorded");
    run = shell(
        0, "unshare -r --mount sh -c 'mount -t tmpfs -o ro none /dev/shm; spvcache run echo ran'");
    ck_assert_contains(run.err.data, "warning: nothing is counted");
    ck_assert_str_eq(run.out.data, "ran\n");
}

TCase *last_case(void)
{
    TCase *tests = cli_daemon_case("last");
    tcase_add_test(tests, each_games_last_launch_is_shown_with_no_daemon);
    tcase_add_test(tests, stats_sums_the_launches_until_it_is_zeroed);
    tcase_add_test(tests, launches_at_once_and_within_each_other_count_once);
    tcase_add_test(tests, a_launch_outlasts_the_killing_of_all_its_processes);
    tcase_add_test(tests, the_counts_outlast_a_crash_of_the_machine);
    tcase_add_test(tests, a_daemon_that_did_not_start_is_remembered);
    tcase_add_test(tests, a_mistyped_program_is_not_recorded);
    tcase_add_test(tests, a_game_gets_a_telling_name);
    tcase_add_test(tests, programs_of_one_name_keep_their_own_records);
    tcase_add_test(tests, the_mounts_of_an_appimage_share_a_record);
    tcase_add_test(tests, a_name_stays_text);
    tcase_add_test(tests, records_that_cannot_be_used_do_no_harm);
    return tests;
}
