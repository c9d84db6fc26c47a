/* The file, the environment and flags, through settings_load. */
#include "tests/settings/cases.h"

#include "settings/settings.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static Settings settings;
static const char *problems;

static void set_up(void)
{
    ck_assert_int_eq(chdir(test_temp_dir()), 0);
    clearenv();
    setenv("HOME", "/h", 1);
    setenv("SPVCACHE_CONFIG", "f", 1);
}

static void collect(void *context, const SettingsProblem *problem)
{
    (void)context;
    problems = test_format("%s%s\n", problems, problem->text);
}

static bool load(void)
{
    problems = "";
    return settings_load(&settings, &(SettingsRequest){.report = collect});
}

static bool load_text(const char *text)
{
    test_write_text("f", text);
    return load();
}

static void assert_setting(SettingId id, uint64_t number, SettingOrigin origin, unsigned line)
{
    ck_assert_uint_eq(settings.values[id].number, number);
    ck_assert_int_eq(settings.values[id].origin, origin);
    ck_assert_uint_eq(settings.values[id].line, line);
}

static void assert_places(const char *socket, const char *cache)
{
    ck_assert(load());
    ck_assert_str_eq(settings.socket_path, socket);
    ck_assert_str_eq(settings.cache_dir, cache);
}

START_TEST(each_place_overrides_those_before)
{
    clearenv();
    assert_places("", "");
    setenv("HOME", "/h", 1);
    setenv("SPVCACHE_SOCKET", "", 1);
    setenv("XDG_CACHE_HOME", "relative", 1);
    setenv("XDG_CONFIG_HOME", "relative", 1);
    assert_places("/h/.cache/spvcache/socket", "/h/.cache/spvcache");
    ck_assert_str_eq(settings.file, "/h/.config/spvcache/config");
    setenv("XDG_CACHE_HOME", "/c", 1);
    setenv("XDG_CONFIG_HOME", "/x", 1);
    assert_places("/c/spvcache/socket", "/c/spvcache");
    ck_assert_str_eq(settings.file, "/x/spvcache/config");
    ck_assert(settings_allow_system_daemon(&settings));
    setenv("SPVCACHE_CONFIG", "f", 1);
    test_write_text("f", "cache-dir = ~/big");
    assert_places("/h/big/socket", "/h/big");
    ck_assert(!settings_allow_system_daemon(&settings));
    setenv("SPVCACHE_DIR", "$HOME/d", 1);
    assert_places("/h/d/socket", "/h/d");
    setenv("SPVCACHE_DIR", "d", 1);
    assert_places("d/socket", "d");
    setenv("XDG_RUNTIME_DIR", "/r", 1);
    assert_places("/r/spvcache/socket", "d");
    setenv("SPVCACHE_SOCKET", "s", 1);
    assert_places("s", "d");
    setenv("SPVCACHE_SOCKET", test_format("%*s", PATH_MAX, "never cut"), 1);
    assert_places("", "d");
}

START_TEST(the_file_then_variables_then_flags)
{
    test_write_text("f",
                    "max-size=2M\nworkers=2\njob-timeout=2\njob-timeout=3\ntimeout=1s\ntimeout=");
    setenv("SPVCACHE_MAX_SIZE", "lots", 1);
    setenv("SPVCACHE_WORKERS", "3", 1);
    ck_assert(settings_load(&settings, &(SettingsRequest){.flags[SETTING_MAX_SIZE] = "4M"}));
    assert_setting(SETTING_MAX_SIZE, 4 << 20, SETTING_FROM_FLAG, 0);
    assert_setting(SETTING_WORKERS, 3, SETTING_FROM_VARIABLE, 0);
    assert_setting(SETTING_JOB_TIMEOUT, 3000, SETTING_FROM_FILE, 4);
    assert_setting(SETTING_TIMEOUT, SETTING_AUTO, SETTING_FROM_DEFAULT, 0);
}

START_TEST(the_timeout_variable_counts_milliseconds_and_is_ignored_if_wrong)
{
    static const struct {
        const char *text;
        uint64_t ms;
    } values[] = {{"250", 250}, {"2s", 2000}, {"1.5", 7}, {"0", 7},
                  {"-3", 7},    {"soon", 7},  {"1M", 7}};
    for (int i = 0; i < TEST_COUNT(values); i++) {
        setenv("SPVCACHE_TIMEOUT_MS", values[i].text, 1);
        ck_assert_int_eq(load_text("timeout = 7ms"), values[i].ms != 7);
        ck_assert_uint_eq(settings.values[SETTING_TIMEOUT].number, values[i].ms);
    }
}

#define FOLDER "/my games/\xc3\xa9\xe2\x82\xac\xf0\x9f\x8e\xae#1"
#define WIDE_TEXT u"\ufeff#\r\nmax-size = 4G\r\ncache-dir = /my games/\u00e9\u20ac\U0001f3ae#1\r\n"

static void assert_reads_the_same(const void *bytes, size_t size)
{
    test_write_file("f", bytes, size);
    ck_assert_msg(load(), "%s", problems);
    assert_setting(SETTING_MAX_SIZE, UINT64_C(4) << 30, SETTING_FROM_FILE, 2);
    ck_assert_str_eq(settings.cache_dir, FOLDER);
}

START_TEST(every_editor_and_habit_reads_the_same)
{
    static const char *const texts[] = {
        "version = 1\nmax-size = 4G\ncache-dir = " FOLDER "\n",
        "\xef\xbb\xbf# a = b\r\nMAX_SIZE=4g\r\n\r\nCache_Dir=" FOLDER "\r\n",
        "\r \tMax Size\t=  4 GiB  # roomy\r  CacheDir = " FOLDER " \t",
        "# a: b\nmax-size: 4G\ncache-dir : " FOLDER " ## here",
        "\u00a0\nmax-size\u00a0= 4\u00a0GiB\ncache-dir =\u00a0" FOLDER,
        "; old\nmax-size = '4G'# roomy\ncache-dir = \"" FOLDER "\" ; here",
    };
    for (int i = 0; i < TEST_COUNT(texts); i++)
        assert_reads_the_same(texts[i], strlen(texts[i]));
    char swapped[sizeof WIDE_TEXT - 2];
    swab(WIDE_TEXT, swapped, sizeof swapped);
    assert_reads_the_same(WIDE_TEXT, sizeof swapped);
    assert_reads_the_same(swapped, sizeof swapped);
}

START_TEST(each_mistake_is_named_with_its_line_and_the_rest_is_read)
{
    static const char *const mistakes[][2] = {
        {"max-sise = 4G", "unknown key 'max-sise'; did you mean 'max-size'?"},
        {"SPVCACHE_DIR=/d", "unknown key 'SPVCACHE_DIR'; did you mean 'cache-dir'?"},
        {"colour = on", "unknown key 'colour'; 'spvcache config' lists the keys"},
        {"max-size = 4", "max-size takes a size from 1M to 16T, not '4'"},
        {"job-timeout = never",
         "job-timeout takes a time of at least 1ms, such as 30s, not 'never'"},
        {"timeout = 5",
         "timeout takes a time with its unit, such as 500ms or 2s, or auto, not '5'"},
        {"socket = $HOMES/s",
         "socket takes a path that starts with /, ~/ or $HOME/, not '$HOMES/s'"},
        {"[cache]", "expected [game NAME]; other settings need no section"},
        {"[game]", "expected [game NAME]; other settings need no section"},
        {"[game a", "the line does not end in ]"},
        {"disable = maybe", "disable takes yes or no, not 'maybe'"},
        {"socket = \"/s", "the quote is not closed"},
        {"socket = '/s' t", "there is text after the closing quote"},
    };
    for (int i = 0; i < TEST_COUNT(mistakes); i++) {
        ck_assert(!load_text(test_format("\r\n%s\r\nworkers = 5", mistakes[i][0])));
        ck_assert_str_eq(problems, test_format("f:2: %s\n", mistakes[i][1]));
        assert_setting(SETTING_WORKERS, 5, SETTING_FROM_FILE, 3);
        assert_setting(SETTING_MAX_SIZE, 1 << 30, SETTING_FROM_DEFAULT, 0);
        ck_assert_str_eq(settings.socket_path, "/h/.cache/spvcache/socket");
    }
    ck_assert(!load_text("version = 2\nworkers = 5"));
    ck_assert_str_eq(problems, "f:1: this release reads version 1, not '2'\n");
    assert_setting(SETTING_WORKERS, SETTING_AUTO, SETTING_FROM_DEFAULT, 0);
}

START_TEST(a_path_is_read_whole_or_its_reading_is_named)
{
    static const char *const paths[][3] = {
        {"$HOME/a:b=c", "/h/a:b=c", NULL},
        {"\"${HOME}/a #2\"", "/h/a #2", NULL},
        {"'/$a' #2", "/$a", NULL},
        {"/a # was /b", "/a", NULL},
        {"/a #", "/a", NULL},
        {"/a\u00a0b", "/a\u00a0b", NULL},
        {"/disk #2/c", "/disk", "f:1: cache-dir is read as '/disk', and '#2/c' as a comment"},
        {"~/a ;b", "/h/a", "f:1: cache-dir is read as '~/a', and ';b' as a comment"},
        {"/a/$USER", "/a/$USER", "f:1: cache-dir is read as '/a/$USER', since only a $HOME"},
    };
    for (int i = 0; i < TEST_COUNT(paths); i++) {
        ck_assert_int_eq(load_text(test_format("cache-dir = %s", paths[i][0])), !paths[i][2]);
        ck_assert_str_eq(settings.cache_dir, paths[i][1]);
        if (paths[i][2])
            ck_assert_contains(problems, paths[i][2]);
    }
}

START_TEST(an_ambiguous_time_is_named_and_only_the_file_keeps_it)
{
    setenv("SPVCACHE_JOB_TIMEOUT", "1M", 1);
    ck_assert(!load_text("exit-when-idle = 2M"));
    ck_assert_contains(problems, "f:1: exit-when-idle '2M' is ambiguous");
    ck_assert_contains(problems, "SPVCACHE_JOB_TIMEOUT '1M' is ambiguous");
    assert_setting(SETTING_EXIT_WHEN_IDLE, 120000, SETTING_FROM_FILE, 1);
    assert_setting(SETTING_JOB_TIMEOUT, 10000, SETTING_FROM_DEFAULT, 0);
}

static void assert_unread(const char *cause)
{
    ck_assert(!load() && !settings.file_was_read);
    ck_assert_contains(problems, cause);
    assert_setting(SETTING_MAX_SIZE, 1 << 30, SETTING_FROM_DEFAULT, 0);
    unlink("f");
}

START_TEST(what_is_no_text_file_is_refused_without_waiting)
{
    assert_unread("cannot read f: SPVCACHE_CONFIG names it");
    ck_assert_int_eq(mkfifo("f", 0600), 0);
    assert_unread("not a regular file");
    test_write_file("f", "max-size=2G\n\0", 13);
    assert_unread("not text");
    test_write_file("f", WIDE_TEXT, 9);
    assert_unread("not text");
    ck_assert(load_text("") && settings.file_was_read);
    ck_assert_int_eq(truncate("f", 2 << 20), 0);
    assert_unread("larger than 1 MiB");
    setenv("SPVCACHE_CONFIG", "/dev/null", 1);
    ck_assert(load());
}

START_TEST(a_closed_folder_hides_only_the_personal_file)
{
    enum { NOBODY = 65534 };
    const char *folder = test_temp_dir();
    uid_t self = geteuid();
    ck_assert(chmod(folder, 0) == 0 && (self != 0 || seteuid(NOBODY) == 0));
    setenv("SPVCACHE_CONFIG", test_format("%s/config", folder), 1);
    assert_unread("Permission denied");
    unsetenv("SPVCACHE_CONFIG");
    setenv("HOME", folder, 1);
    ck_assert(load());
    ck_assert(seteuid(self) == 0 && chmod(folder, 0700) == 0);
}
END_TEST

static uint64_t disable_for(const char *game, uint32_t steam_id)
{
    settings_load(&settings, &(SettingsRequest){.game = game, .steam_id = steam_id});
    return settings.values[SETTING_DISABLE].number;
}

START_TEST(a_section_is_for_its_game_alone)
{
    ck_assert(load_text(
        "disable = on\n  [ Game  A [b] = #1 ] # [c]\ndisable = No\n[game 12]\ndisable = 0"));
    assert_setting(SETTING_DISABLE, SETTING_YES, SETTING_FROM_FILE, 1);
    ck_assert_uint_eq(disable_for("a [B] = #1", 0), SETTING_NO);
    ck_assert_uint_eq(disable_for("a", 12), SETTING_NO);
    ck_assert_uint_eq(disable_for("a", 1), SETTING_YES);

    ck_assert(!load_text("[game a]\nworkers = 2\ntimeout = soon\n[gaem b]\ndisable = yes"));
    ck_assert_contains(problems, "f:2: workers is for all games");
    ck_assert_contains(problems, "f:3: timeout takes");
    assert_setting(SETTING_WORKERS, SETTING_AUTO, SETTING_FROM_DEFAULT, 0);
    ck_assert_uint_eq(disable_for("a", 0), SETTING_NO);
}

TCase *loading_case(void)
{
    TCase *tests = test_case("loading");
    tcase_add_checked_fixture(tests, set_up, NULL);
    tcase_add_test(tests, each_place_overrides_those_before);
    tcase_add_test(tests, the_file_then_variables_then_flags);
    tcase_add_test(tests, the_timeout_variable_counts_milliseconds_and_is_ignored_if_wrong);
    tcase_add_test(tests, every_editor_and_habit_reads_the_same);
    tcase_add_test(tests, each_mistake_is_named_with_its_line_and_the_rest_is_read);
    tcase_add_test(tests, what_is_no_text_file_is_refused_without_waiting);
    tcase_add_test(tests, a_closed_folder_hides_only_the_personal_file);
    tcase_add_test(tests, a_section_is_for_its_game_alone);
    tcase_add_test(tests, a_path_is_read_whole_or_its_reading_is_named);
    tcase_add_test(tests, an_ambiguous_time_is_named_and_only_the_file_keeps_it);
    return tests;
}
