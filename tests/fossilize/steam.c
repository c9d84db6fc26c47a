/* Finding archives in a made-up home folder. */
#include "tools/steam/steam.h"
#include "tests/fossilize/fixture.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define NATIVE ".local/share/Steam"
#define CACHE(id) "/steamapps/shadercache/" #id "/fozpipelinesv6/"

static char home[PATH_MAX];

static void make_home(void)
{
    ck_assert_ptr_nonnull(realpath(test_temp_dir(), home));
    setenv("HOME", home, 1);
    setenv("XDG_DATA_HOME", test_format("%s/data", home), 1);
}

/* The path of `name` in the home folder, with the folders above it made. */
static const char *prepare(const char *name)
{
    char *path = test_format("%s/%s", home, name);
    for (char *slash = path + strlen(home); (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(path, 0700);
    }
    return path;
}

static void put(const char *name, const char *text)
{
    test_write_text(prepare(name), text);
}

static void put_link(const char *name, const char *target)
{
    ck_assert_int_eq(symlink(prepare(target), prepare(name)), 0);
}

static const char *list(const char *label, const SteamPaths *paths)
{
    const char *text = "";
    for (size_t i = 0; i < paths->count; i++)
        text = test_format("%s%s %s\n", text, label, paths->paths[i] + strlen(home) + 1);
    return text;
}

static const char *found(uint32_t app_id)
{
    Steam steam = steam_find(app_id);
    const char *text = test_format("%s%s", list("library", &steam.libraries),
                                   list("unreadable", &steam.unreadable));
    for (size_t i = 0; i < steam.fault_count; i++)
        text = test_format("%s%s: %s\n", text, steam.faults[i].file + strlen(home) + 1,
                           steam.faults[i].cause);
    for (size_t i = 0; i < steam.app_count; i++) {
        const SteamApp *app = &steam.apps[i];
        const char *label = test_format("%u(%s)", app->id, app->name ? app->name : "");
        text = test_format("%s%s", text, list(label, &app->archives));
    }
    steam_free(&steam);
    return text;
}

START_TEST(nothing_is_found_without_steam)
{
    ck_assert_str_eq(found(STEAM_ALL_APPS), "");
    unsetenv("HOME");
    unsetenv("XDG_DATA_HOME");
    ck_assert_str_eq(found(STEAM_ALL_APPS), "");
}
END_TEST

static const char *const INSTALLATIONS[] = {
    NATIVE,
    "data/Steam",
    ".steam/steam",
    ".steam/debian-installation",
    ".var/app/com.valvesoftware.Steam/" NATIVE,
    ".var/app/com.valvesoftware.Steam/data/Steam",
    "snap/steam/common/" NATIVE,
};

START_TEST(each_installation_is_found_once)
{
    const char *root = INSTALLATIONS[_i];
    const char *archive = test_format("%s" CACHE(70) "steam_pipeline_cache.foz", root);
    put(archive, "");
    const char *expected = test_format("library %s\n70() %s\n", root, archive);
    ck_assert_str_eq(found(STEAM_ALL_APPS), expected);
    put_link(".steam/root", root);
    ck_assert_str_eq(found(STEAM_ALL_APPS), expected);
}
END_TEST

/* Each names an odd library, one on a missing drive, and the installation's other name. */
#define OLD_LIST                                                                                   \
    "\"LibraryFolders\"\r\n{\r\n\t\"TimeNextStatsReport\"\t\"1600000000\"\r\n"                     \
    "\t\"1\"\t\"%s/a \\\"b\\\" \\\\ {c}\"\r\n\t\"2\" \"%s/gone\"\r\n\t\"3\" \"%s/" NATIVE "/\"}"
#define NEW_LIST                                                                                   \
    "\"libraryfolders\" { // \"5\" \"/a comment\"\n"                                               \
    "\"1\" { \"label\" \"/x\" \"path\" \"%s/a \\\"b\\\" \\\\ {c}\" \"apps\" { \"70\" \"/y\" } }\n" \
    "2 { path \"%s/gone\" } \"0\" { \"path\" \"%s/as/the/sandbox/sees/it\" } }"
#define ODD "a \"b\" \\ {c}"

START_TEST(libraries_come_from_both_forms_of_list)
{
    put(_i < 2 ? NATIVE "/steamapps/libraryfolders.vdf" : NATIVE "/config/libraryfolders.vdf",
        test_format(_i == 0 ? OLD_LIST : NEW_LIST, home, home, home));
    put(NATIVE CACHE(400) "a.foz", "");
    put(ODD CACHE(400) "b.foz", "");
    put(ODD CACHE(70) "c.foz", "");
    put(ODD "/steamapps/appmanifest_400.acf",
        "\"AppState\" { \"UserConfig\" { \"name\" \"no\" } \"name\" \"The \\\"Game\\\"\" }");
    const char *libraries = "library " NATIVE "\nlibrary " ODD "\nunreadable gone\n";
    const char *small = "70() " ODD CACHE(70) "c.foz\n";
    const char *large = test_format("400(The \"Game\") %s\n400(The \"Game\") %s\n",
                                    NATIVE CACHE(400) "a.foz", ODD CACHE(400) "b.foz");
    ck_assert_str_eq(found(STEAM_ALL_APPS), test_format("%s%s%s", libraries, small, large));
    ck_assert_str_eq(found(400), test_format("%s%s", libraries, large));
    ck_assert_str_eq(found(40), libraries);
}
END_TEST

START_TEST(an_application_without_archives_has_a_name)
{
    put(NATIVE "/steamapps/appmanifest_620.acf", "AppState { name \"Portal 2\" }");
    char *name = steam_app_name(620);
    ck_assert_pstr_eq(name, "Portal 2");
    free(name);
    ck_assert_ptr_null(steam_app_name(62));
}
END_TEST

START_TEST(a_broken_list_yields_what_it_can)
{
    char *junk = memset(test_alloc(20001), 'x', 20000);
    put("other/steamapps/file", "");
    put(NATIVE "/steamapps/libraryfolders.vdf",
        test_format("}} a { \"%s\" %s 1 \"%s/other\" 2 \"/cut\\", junk, junk, home));
    ck_assert_int_eq(mkfifo(prepare(NATIVE "/config/libraryfolders.vdf"), 0600), 0);
    ck_assert_str_eq(found(STEAM_ALL_APPS),
                     "library " NATIVE "\nlibrary other\n" NATIVE
                     "/steamapps/libraryfolders.vdf: a } closes nothing\n" NATIVE
                     "/config/libraryfolders.vdf: it is not a regular file\n");
}
END_TEST

START_TEST(a_damaged_list_is_named_once)
{
    static const char *const lists[][2] = {
        {"", "it is empty"},
        {"a { 1 { label x", "it ends before its last }"},
        {"a { 1 { path \"/x } }", "a quote is not closed"},
        {"a { 1 { path } }", "a key has no value"},
        {"a { { label x } }", "a { has no key before it"},
        {"a 1 { path /x } }", "there is text outside the braces"},
        {"a { 1 { pth /x } }", "a library has no path"},
        {"a { l { path /x } }", "a library has no number"},
        {"a { 1 { path x } }", "a library's path does not start with /"},
    };
    put_link(".steam/root", NATIVE);
    for (int i = 0; i < TEST_COUNT(lists); i++) {
        put(NATIVE "/steamapps/libraryfolders.vdf", lists[i][0]);
        ck_assert_str_eq(found(STEAM_ALL_APPS), test_format("library " NATIVE "\n" NATIVE
                                                            "/steamapps/libraryfolders.vdf: %s\n",
                                                            lists[i][1]));
    }
}
END_TEST

START_TEST(a_list_may_come_from_any_editor_and_in_any_order)
{
    put("other/steamapps/file", "");
    put(NATIVE "/steamapps/libraryfolders.vdf",
        test_format("\xef\xbb\xbf\"a\" { // note\r1 { apps { 70 1 } path \"%s/other\" } }", home));
    ck_assert_str_eq(found(STEAM_ALL_APPS), "library " NATIVE "\nlibrary other\n");
}
END_TEST

START_TEST(only_pipeline_archives_are_listed)
{
    static const char *const WANTED[] = {
        "steam_pipeline_cache.foz",
        "steamapp_pipeline_cache.foz",
        "steamapprun_pipeline_cache.1f",
        "steamapprun_pipeline_cache.2e/deep/steamapp_pipeline_cache.3d.1.foz",
    };
    static const char *const SKIPPED[] = {
        "steam_pipeline_cache_whitelist.foz",
        "replay_cache.4c.foz",
        "replay_cache/a.foz",
        "transcoded_video.foz",
        "notes.txt",
        "../mesa_shader_cache_sf/foz_cache.foz",
        "../../tools/fozpipelinesv6/a.foz",
        "../../80/fozpipelinesv6/replay_cache.foz",
    };
    const char *expected = "library " NATIVE "\n";
    put_link(NATIVE "/steamapps/shadercache", "card/steamapps/shadercache");
    for (int i = 0; i < TEST_COUNT(WANTED); i++) {
        put(test_format("card" CACHE(70) "%s", WANTED[i]), "");
        expected = test_format("%s70() card" CACHE(70) "%s\n", expected, WANTED[i]);
    }
    for (int i = 0; i < TEST_COUNT(SKIPPED); i++)
        put(test_format("card" CACHE(70) "%s", SKIPPED[i]), "");
    put_link("card" CACHE(70) "loop", "card" CACHE(70));
    put_link("card" CACHE(70) "dangling.foz", "nowhere");
    put_link("card" CACHE(70) "twin.foz", "card" CACHE(70) "steam_pipeline_cache.foz");
    ck_assert_str_eq(found(STEAM_ALL_APPS), expected);
}
END_TEST

TCase *steam_case(void)
{
    TCase *tests = test_case("steam");
    tcase_add_checked_fixture(tests, make_home, NULL);
    tcase_add_test(tests, nothing_is_found_without_steam);
    tcase_add_loop_test(tests, each_installation_is_found_once, 0, TEST_COUNT(INSTALLATIONS));
    tcase_add_loop_test(tests, libraries_come_from_both_forms_of_list, 0, 3);
    tcase_add_test(tests, an_application_without_archives_has_a_name);
    tcase_add_test(tests, a_broken_list_yields_what_it_can);
    tcase_add_test(tests, only_pipeline_archives_are_listed);
    tcase_add_test(tests, a_damaged_list_is_named_once);
    tcase_add_test(tests, a_list_may_come_from_any_editor_and_in_any_order);
    return tests;
}
