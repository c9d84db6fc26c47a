/* The daemon, the commands and the library, all with one configuration file. */
#include "tests/settings/cases.h"

#include "clients/lib/client.h"

#include <stdlib.h>
#include <sys/stat.h>

/* In a script: the daemon goes however the script ends. */
#define STOPS "trap 'spvcache stop' EXIT;"

static const char *file;

/* The file names the socket first, so that no client goes on to try the system-wide one. */
static void configure(const char *more)
{
    const char *home = test_temp_dir();
    setenv("HOME", home, 1);
    setenv("XDG_CONFIG_HOME", home, 1);
    unsetenv("SPVCACHE_SOCKET");
    unsetenv("SPVCACHE_DIR");
    unsetenv("SPVCACHE_TIMEOUT_MS");
    mkdir(test_format("%s/spvcache", home), 0700);
    file = test_format("%s/spvcache/config", home);
    test_write_text(file, test_format("socket = ~/s\ncache-dir = ~/c\n%s", more));
}

START_TEST(config_shows_each_value_and_its_origin)
{
    configure("Max_Size = 1.5 GB\nexit-when-idle = Never");
    TestRun run = shell(0, "SPVCACHE_WORKERS=3 spvcache config --job-timeout 120 | tr -s ' '");
    const char *home = getenv("HOME");
    ck_assert_str_eq(run.out.data,
                     test_format("# read: %s\nsocket = %s/s # %s:1\ncache-dir = %s/c # %s:2\n"
                                 "max-size = 1536M # %s:3\nworkers = 3 # $SPVCACHE_WORKERS\n"
                                 "background-share = 100 # $SPVCACHE_BACKGROUND_SHARE\n"
                                 "job-timeout = 2min # --job-timeout\n"
                                 "exit-when-idle = never # %s:4\ntimeout = auto # default\n"
                                 "disable = no # default\nrecord = yes # default\n"
                                 "recording-size = 1G # default\n",
                                 file, home, file, home, file, file, file));
    run = shell(0, "spvcache config | awk '/ = / { print index($0, \"=\") }' | sort -u | wc -l");
    ck_assert_msg(strcmp(run.out.data, "1\n") == 0, "the values are not in one column");
    ck_assert_str_eq(shell(0, "spvcache config MAX_SIZE").out.data, "1536M\n");
    ck_assert_str_eq(
        shell(0, "spvcache config max-size --json").out.data,
        test_format("{\"key\": \"max-size\", \"value\": \"1536M\", \"bytes\": 1610612736, "
                    "\"origin\": \"file\", \"variable\": \"SPVCACHE_MAX_SIZE\", "
                    "\"file\": \"%s\", \"line\": 3}\n",
                    file));
    ck_assert_contains(shell(0, "spvcache config job-timeout --job-timeout 1500ms --json").out.data,
                       "\"seconds\": 1.500000000,");
    shell(0, "spvcache config --json --socket $'\\xff\"\\n' | python3 -m json.tool --json-lines;"
             "test \"$(ls $HOME)\" = spvcache");
}

START_TEST(the_system_daemon_has_its_own_places)
{
    configure("");
    /* A machine may have that file, and even a mistake in it. */
    ck_assert_contains(shell(0, "spvcache config --system || true").out.data,
                       "read: /etc/spvcache/config\n");
    TestRun run = shell(0, "export SPVCACHE_CONFIG=/dev/null; spvcache config --system socket;"
                           "spvcache config --system cache-dir");
    ck_assert_str_eq(run.out.data, "/run/spvcache/socket\n/var/cache/spvcache\n");
}

START_TEST(a_started_daemon_follows_the_file)
{
    configure("max-size = 5M\nexit-when-idle = 1h\ntimeout = 1ms");
    TestRun run = shell(0, STOPS "spvcache get a.spv -o b.spv; test -S ~/s -a -f ~/c/cache.mdb;"
                                 "spvcache stats --json | tee stats;"
                                 "cat /proc/$(grep -oP '\"pid\": \\K\\d+' stats)/cmdline >line");
    ck_assert_str_eq(run.err.data, "");
    assert_holds("b.spv", optimized);
    ck_assert_int_eq(number_in_json(run.out.data, "max_bytes"), 5 << 20);
    shell(1, "grep -a -e --exit-when-idle line");
    /* This returns only because the file is obeyed. */
    configure("exit-when-idle = 10ms");
    shell(0, "spvcached");
}

START_TEST(run_passes_the_file_on_to_the_daemon_and_the_game)
{
    configure("max-size = 6M\ntimeout = 1 min");
    TestRun run = shell(0, "mv ~/spvcache/config moved; export SPVCACHE_CONFIG=moved;" STOPS
                           "spvcache run printenv SPVCACHE_SOCKET SPVCACHE_TIMEOUT_MS;"
                           "spvcache stats --json");
    ck_assert_contains(run.out.data, test_format("%s/s\n60000\n", getenv("HOME")));
    ck_assert_int_eq(number_in_json(run.out.data, "max_bytes"), 6 << 20);
    run = shell(0, "export SPVCACHE_DIR='~/d' SPVCACHE_SOCKET='~/t';" STOPS
                   "spvcache run printenv SPVCACHE_DIR SPVCACHE_SOCKET; test ! -e '~'");
    ck_assert_str_eq(run.out.data, test_format("%s/d\n%s/t\n", getenv("HOME"), getenv("HOME")));
}

START_TEST(a_game_has_settings_of_its_own)
{
    configure("timeout = 1s\n[game Slow One]\ntimeout = 9s\n[game 620]\ndisable = yes\n[game "
              "auto]\ntimeout =");
    TestRun run =
        shell(0, STOPS "for app in other 'slow one' auto; do"
                       "  spvcache run --app \"$app\" printenv SPVCACHE_TIMEOUT_MS; done");
    ck_assert_str_eq(run.out.data, "1000\n9000\nauto\n");
    run = shell(0, "SPVCACHE=1 SteamAppId=620 spvcache run --report printenv SPVCACHE_DISABLE;"
                   "test ! -e ~/s");
    ck_assert_contains(run.err.data, test_format("the layer is off, because of %s:7\n", file));

    ck_assert_contains(
        shell(0, "spvcache config | tr -s ' '").out.data,
        test_format("\n[game Slow One]\ntimeout = 9s # %s:5\n\n[game 620]\ndisable = yes", file));
    ck_assert_contains(
        shell(0, "spvcache config --json").out.data,
        "{\"game\": \"620\", \"key\": \"disable\", \"value\": \"yes\", \"origin\": \"file\"");
    run = shell(0, "spvcache config disable --app 620; spvcache config timeout --app 'Slow One';"
                   "spvcache config disable; SPVCACHE_DISABLE= spvcache config disable");
    ck_assert_str_eq(run.out.data, "yes\n9s\nno\nyes\n");
}

START_TEST(a_mistake_is_named_and_stops_no_daemon)
{
    configure("max-sise\033 = 40G");
    const char *complaint =
        test_format("%s:3: unknown key 'max-sise\\x1b'; did you mean 'max-size'?\n", file);
    ck_assert_contains(shell(0, "spvcached --exit-when-idle 10ms").err.data, complaint);
    TestRun run = shell(1, "spvcache config");
    ck_assert_contains(run.err.data, complaint);
    ck_assert_contains(run.out.data, "max-size");
    run = shell(0, STOPS
                "SPVCACHE_WORKERS=many spvcache get a.spv -o b.spv; test -S ~/s; exec 2>stopping");
    ck_assert_contains(run.err.data, "warning: SPVCACHE_WORKERS takes a number");
    ck_assert_int_eq(count_matches(run.err.data, test_format("warning: %s", complaint)), 1);
    assert_holds("b.spv", optimized);
}

START_TEST(the_library_reads_the_file_once_and_gets_past_mistakes)
{
    configure("nonsense\ntimeout = 1h");
    SpvcacheClient *client = spvcache_open(NULL);
    ck_assert_uint_eq(client->timeout_ms, 3600000);
    ck_assert(!client->may_use_system_daemon);
    test_write_text(file, "socket = ~/other");
    pid_t daemon =
        test_spawn(TEST_ARGS("spvcached", "--socket", test_format("%s/s", getenv("HOME"))), NULL);
    test_await_socket(client->socket_path);
    SpvcacheRequest request = {
        .struct_size = sizeof request, .code = (void *)sample.data, .size = sample.size};
    SpvcacheResult result = {.struct_size = sizeof result};
    ck_assert_int_eq(spvcache_get(client, &request, &result), SPVCACHE_OPTIMIZED);
    spvcache_release(&result);
    spvcache_close(client);
    shell(0, "SPVCACHE_SOCKET=~/s spvcache stop");
    ck_assert_int_eq(test_wait(daemon), 0);
}

TCase *programs_case(void)
{
    TCase *tests = cli_case("programs");
    tcase_add_test(tests, config_shows_each_value_and_its_origin);
    tcase_add_test(tests, the_system_daemon_has_its_own_places);
    tcase_add_test(tests, a_started_daemon_follows_the_file);
    tcase_add_test(tests, run_passes_the_file_on_to_the_daemon_and_the_game);
    tcase_add_test(tests, a_game_has_settings_of_its_own);
    tcase_add_test(tests, a_mistake_is_named_and_stops_no_daemon);
    tcase_add_test(tests, the_library_reads_the_file_once_and_gets_past_mistakes);
    return tests;
}
