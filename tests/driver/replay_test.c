/*
 * A replay fills the cache that the game reads. Each test launches a game on RADV, deletes that
 * cache, precompiles with none of the game's variables, and launches again.
 */
#include "tests/driver/fixture.h"
#include "tests/support/shell/shell.h"

#include <limits.h>
#include <stdlib.h>

/* `play NAME [WRAPPER]...` prints how many pipelines RADV compiled for a game of that name. */
#define FUNCTIONS                                                                                  \
    "export HOME=$PWD XDG_CACHE_HOME=$PWD/cache;"                                                  \
    "export APP=$SPVCACHE_BUILD/tests/pipelines-app SPVCACHE_TIMEOUT_MS=100000;"                   \
    "play() { $RADV spvcache run --json --app game -- \"${@:2}\" bash -c "                         \
    "  'exec -a \"$0\" $APP $SPVCACHE_BUILD/tests/driver-shaders . compute modules' \"$1\" "       \
    "  2>&1 | grep -oP '\"compiled\": \\K\\d+'; };"                                                \
    "rule() { echo \"<application $1><option name='$2' value='true'/></application>\"; };"         \
    "drirc() { echo \"<driconf><device>$(cat)</device></driconf>\"; };"                            \
    "precompile() { RADV_PERFTEST=cswave32 MESA_SHADER_CACHE_DIR=wrong spvcache precompile; };"

/* The later launches show that each rule changes the keys. */
START_TEST(rules_for_the_executable_apply)
{
    TestRun run =
        shell(0, FUNCTIONS
              "mkdir home; game=(env -u XDG_CACHE_HOME HOME=home);"
              "{ rule 'executable=\"Game.exe\"' radv_split_fma;"
              "  rule 'executable_regexp=\"^Ga\"' radv_clear_lds; } | drirc >home/.drirc;"
              "play 'C:\\a\\Game.exe' ${game[@]}; rm -r home/.cache/mesa*; precompile >&2;"
              "for name in 'C:\\a\\Game.exe' Gap.exe Other.exe; do play $name ${game[@]}; done");
    ck_assert_str_eq(run.out.data, "2\n0\n2\n2\n");
}
END_TEST

START_TEST(a_rule_by_sha1_is_reported)
{
    TestRun run = shell(1, FUNCTIONS "rule \"sha1='$(sha1sum <$APP | cut -c-40)'\" radv_split_fma |"
                                     "drirc >.drirc; play game; precompile 2>&1");
    ck_assert_contains(run.out.data, "other settings in the game");
}
END_TEST

static const char overlay[] =
    "{\"file_format_version\": \"1.0.0\", \"layer\": {\"name\": \"VK_LAYER_overlay\", "
    "\"type\": \"GLOBAL\", \"library_path\": \"./overlay.so\", \"api_version\": \"1.3.0\", "
    "\"implementation_version\": \"1\", \"description\": \"\", "
    "\"disable_environment\": {\"NO_OVERLAY\": \"1\"}}}";

START_TEST(an_overlay_is_not_loaded)
{
    test_write_text("overlay.json", overlay);
    shell(0, FUNCTIONS "export XDG_DATA_HOME=$PWD; layers=vulkan/implicit_layer.d;"
                       "install -D overlay.json $layers/overlay.json;"
                       "echo '__attribute__((constructor)) void f(void) { mkdir(MARK, 0700); }' |"
                       "cc -w -shared -fPIC -DMARK=\\\"$PWD/loaded\\\" -xc - -o $layers/overlay.so;"
                       "play game; rmdir loaded; rm -r cache/mesa*; precompile; test ! -e loaded");
}
END_TEST

/* Like pressure-vessel, it points the search paths at folders that exist only inside. */
static const char container[] =
    "mount -t tmpfs none /run; mkdir -p /run/pressure-vessel /run/host\n"
    "ln -s $VK_DRIVER_FILES /run/pressure-vessel/0.json; ln -s $PWD /run/host/steam\n"
    "ln -s ${LD_LIBRARY_PATH%%:*} /run/pressure-vessel/lib\n"
    "export VK_DRIVER_FILES=/run/pressure-vessel/0.json LD_LIBRARY_PATH=/run/pressure-vessel/lib\n"
    "exec \"$@\"\n";

START_TEST(steams_container_and_cache_are_matched)
{
    test_write_text("container", container);
    TestRun run = shell(0, FUNCTIONS
                        "steam=(env MESA_SHADER_CACHE_DIR=620 MESA_DISK_CACHE_SINGLE_FILE=1 "
                        "  unshare --map-current-user --keep-caps --mount sh -e container);"
                        "play game ${steam[@]}; rm -r 620/*; precompile >&2; play game ${steam[@]};"
                        "ls -d 620/mesa*");
    ck_assert_str_eq(run.out.data, "2\n0\n620/mesa_shader_cache_sf\n");
}
END_TEST

/* Its application has a driver and a cache of its own, and sees of run/ only what it is shown. */
static const char flatpak[] =
    "#!/usr/bin/env -S unshare --map-current-user --keep-caps --mount bash -e\n"
    "cd \"${0%/*}\"; mkdir -p host app; mount --bind run host; mount -t tmpfs none run\n"
    "mount -t tmpfs none /dev/shm; mount --bind app cache/sandbox\n"
    "unset XDG_DATA_DIRS; export XDG_CACHE_HOME=$PWD/cache/sandbox\n"
    "for (( ; ; )); do shift; case $1 in\n"
    "  --env=*) export \"${1#*=}\";;\n"
    "  --command=*) command=${1#*=};;\n"
    "  --filesystem=$PWD/run/*) path=${1#*/run/}; path=${path%:*}\n"
    "    if [ -d host/$path ]; then mkdir run/$path; else touch run/$path; fi\n"
    "    mount --bind host/$path run/$path;;\n"
    "  org.example.Game | com.valvesoftware.Steam) exec $command \"${@:2}\";;\n"
    "esac; done\n";

START_TEST(a_game_in_flatpak_is_replayed_there)
{
    test_write_text("flatpak", flatpak);
    TestRun run = shell(0, FUNCTIONS
                        "chmod +x flatpak; mkdir -p run cache/sandbox;"
                        "export PATH=$PWD:$PATH XDG_RUNTIME_DIR=$PWD/run;"
                        "game=(flatpak run --command=env org.example.Game);"
                        "play game ${game[@]}; rm -r app/*; precompile >&2; play game ${game[@]};"
                        "ls cache/sandbox; spvcache stop >&2");
    ck_assert_str_eq(run.out.data, "2\n0\n");
}
END_TEST

/* As Bottles, Heroic and Lutris start games. Two of them get no recording by their settings. */
static const char launcher[] =
    "game() { (exec -a \"$1\" $APP $SPVCACHE_BUILD/tests/driver-shaders . $2 modules); }\n"
    "game 'C:\\a\\One.exe' compute; HEROIC_APP_NAME=two game start graphics; game own compute\n"
    "export LUTRIS_GAME_UUID=1; GAME_NAME=quiet game start compute; GAME_NAME=off game start "
    "compute\n"
    "GAME_NAME=idle game start nothing || true\n";

START_TEST(each_game_of_a_launcher_in_flatpak_has_its_own_recording)
{
    test_write_text("flatpak", flatpak);
    test_write_text("launcher", launcher);
    test_write_text("config", "[game quiet]\nrecord = no\n[game off]\ndisable = yes\n");
    TestRun run =
        shell(0, FUNCTIONS
              "chmod +x flatpak; mkdir -p run cache/sandbox;"
              "export PATH=$PWD:$PATH XDG_RUNTIME_DIR=$PWD/run SPVCACHE_CONFIG=$PWD/config;"
              "open() { $RADV spvcache run --json $1 -- flatpak run --command=unshare "
              "  org.example.Game --pid --fork bash -e launcher 2>&1 |"
              "  grep -oP '\"(pipelines|compiled)\": \\d+' | head -2 | xargs; };"
              "names() { grep -oP '\"game\": \"\\K[^\"]+' | LC_ALL=C sort | xargs; };"
              "open; spvcache last --json | names; spvcache list --recordings --json | names;"
              "rm -r app/*; open --precompile; spvcache stop >&2");
    ck_assert_str_eq(run.out.data, "pipelines: 8 compiled: 4\n"
                                   "One.exe org.example.Game quiet two\n"
                                   "One.exe org.example.Game two\n"
                                   "pipelines: 8 compiled: 0\n");
}
END_TEST

/* Each copy has its own cache, and must find its own pipelines there. */
START_TEST(a_game_in_both_steams_is_precompiled_for_each)
{
    test_write_text("flatpak", flatpak);
    TestRun run = shell(
        0, FUNCTIONS
        "chmod +x flatpak; mkdir -p run cache/sandbox;"
        "export PATH=$PWD:$PATH XDG_RUNTIME_DIR=$PWD/run SteamAppId=620;"
        "steam() { $RADV spvcache run --json -- \"$@\" $APP $SPVCACHE_BUILD/tests/driver-shaders "
        "  . compute modules 2>&1 | grep -oP '\"compiled\": \\K\\d+'; };"
        "both() { steam; SteamAppId= steam flatpak run --command=env com.valvesoftware.Steam "
        "  SteamAppId=620 VK_INSTANCE_LAYERS=VK_LAYER_SPVCACHE_optimizer; };"
        "both; rm -r app/* cache/mesa*; precompile >&2; both; spvcache stop >&2");
    ck_assert_str_eq(run.out.data, "2\n2\n0\n0\n");
}
END_TEST

static void find_radv(void)
{
    setenv("RADV", realpath("build/mesa25/with-radv", test_alloc(PATH_MAX)), 1);
}

TCase *replay_case(void)
{
    TCase *tests = cli_daemon_case("replay");
    tcase_add_unchecked_fixture(tests, find_radv, NULL);
    tcase_add_checked_fixture(tests, test_prepare_for_radv, NULL);
    tcase_add_test(tests, rules_for_the_executable_apply);
    tcase_add_test(tests, a_rule_by_sha1_is_reported);
    tcase_add_test(tests, an_overlay_is_not_loaded);
    tcase_add_test(tests, steams_container_and_cache_are_matched);
    tcase_add_test(tests, a_game_in_flatpak_is_replayed_there);
    tcase_add_test(tests, each_game_of_a_launcher_in_flatpak_has_its_own_recording);
    tcase_add_test(tests, a_game_in_both_steams_is_precompiled_for_each);
    return tests;
}
