/* From a game's variables to a child's, and what the files say of a driver and its cache. */
#include "recording/environment.h"
#include "tests/driver/fixture.h"
#include "tools/flatpak/flatpak.h"
#include "tools/precompile/driver_command.h"
#include "tools/precompile/driver_state.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const VkPhysicalDeviceProperties radv = {
    .vendorID = 0x1002, .deviceID = 0x73bf, .deviceName = "RADV NAVI21", .pipelineCacheUUID = {1}};
static const VkPhysicalDeviceProperties nvidia = {.vendorID = 0x10de, .deviceName = "GeForce"};

static const char *folder;

static void enter_folder(void)
{
    folder = test_temp_dir();
    ck_assert_int_eq(chdir(folder), 0);
    setenv("HOME", folder, 1);
    unsetenv("XDG_CACHE_HOME");
}

/* Of a game that had just these variables. */
static BorrowedBytes capture(const VkPhysicalDeviceProperties *gpu, const char *const *variables)
{
    char **own = environ;
    environ = (char **)variables;
    char *bytes = test_alloc(ENVIRONMENT_MAX_SIZE);
    size_t size = environment_capture(gpu, bytes);
    environ = own;
    return (BorrowedBytes){bytes, size};
}

static const DriverSetup *open_setup(DriverRequest request)
{
    DriverSetup *setup = test_alloc(sizeof *setup);
    *setup = driver_setup_open(&request);
    return setup;
}

#define LIKE(gpu, ...)                                                                             \
    open_setup((DriverRequest){.environment = capture(gpu, TEST_ARGS(__VA_ARGS__))})

/* What a child prints that is started so, and is this script. */
static const char *child_output(const DriverSetup *setup, const char *script)
{
    test_script_ok("printf '#!/bin/sh\\n%s\\n' \"$1\" >replay; chmod +x replay", TEST_ARGS(script));
    DriverCommand command = driver_command_make(setup, test_format("%s/replay", folder));
    ck_assert_pstr_eq(command.obstacle, NULL);
    char **own = environ;
    environ = command.environment;
    const char *output = test_run_ok(TEST_ARGS(command.program)).out.data;
    environ = own;
    driver_command_free(&command);
    return output;
}

START_TEST(only_what_drivers_read_is_captured)
{
    BorrowedBytes game = capture(
        &radv, TEST_ARGS("GITHUB_TOKEN=secret", "AMD_API_KEY=secret", "USER=secret", "HOMER=secret",
                         "RADV_PERFTEST=a=KEY", "radv_clear_lds=true", "MESA_SHADER_CACHE_DIR=c",
                         "LD_LIBRARY_PATH=:/a::lib:$ORIGIN", "no equals sign",
                         "LD_PRELOAD=/secret/gameoverlayrenderer.so a_drm_shim.so:b/_drm_shim.so"));
    ck_assert_ptr_null(memmem(game.data, game.size, "secret", strlen("secret")));
    ck_assert_pstr_eq(environment_get(game, "RADV_PERFTEST"), "a=KEY");
    ck_assert_pstr_eq(environment_get(game, "radv_clear_lds"), "true");
    ck_assert_pstr_eq(environment_get(game, "MESA_SHADER_CACHE_DIR"), test_format("%s/c", folder));
    ck_assert_pstr_eq(environment_get(game, "LD_LIBRARY_PATH"),
                      test_format("/a:%s/lib:$ORIGIN", folder));
    ck_assert_pstr_eq(environment_get(game, "LD_PRELOAD"),
                      test_format("a_drm_shim.so:%s/b/_drm_shim.so", folder));
}
END_TEST

START_TEST(the_name_is_the_one_that_mesa_sees)
{
    const char *const names[][2] = {
        {"C:\\Games\\A Game.exe", "A Game.exe"},
        {"./bin/game", "game"},
        {test_format("%s --data=/a/b", realpath("/proc/self/exe", test_alloc(PATH_MAX))), "driver"},
    };
    program_invocation_name = (char *)names[_i][0];
    ck_assert_pstr_eq(driver_setup_get(LIKE(&radv, "A=1"), "MESA_DRICONF_EXECUTABLE_OVERRIDE"),
                      names[_i][1]);
}
END_TEST

START_TEST(the_callers_variables_count_only_at_a_launch)
{
    BorrowedBytes game = capture(&radv, TEST_ARGS("RADV_DEBUG=game", "ANV_SPARSE=1"));
    setenv("RADV_DEBUG", "caller", 1);
    setenv("RADV_PERFTEST", "caller", 1);
    setenv("MANGOHUD", "caller", 1);
    setenv("VK_INSTANCE_LAYERS", "VK_LAYER_fossilize", 1);
    const char *later = child_output(open_setup((DriverRequest){.environment = game}), "env");
    ck_assert_contains(later, "RADV_DEBUG=game\n");
    ck_assert_contains(later, "VK_INSTANCE_LAYERS=VK_LAYER_SPVCACHE_optimizer\n");
    ck_assert(!test_contains(later, "caller"));

    const DriverSetup *now = open_setup((DriverRequest){.environment = game, .is_launching = true});
    ck_assert_pstr_eq(driver_setup_get(now, "RADV_DEBUG"), "caller");
    ck_assert_pstr_eq(driver_setup_get(now, "ANV_SPARSE"), "1");
}
END_TEST

START_TEST(a_damaged_environment_sets_nothing_else)
{
    static const char bytes[] = "LD_AUDIT=x\0\0=\0.gpu=zz\0.file=\0NIR_DEBUG=a\0RADV_DEBUG=cut";
    const DriverSetup *setup =
        open_setup((DriverRequest){.environment = {bytes, sizeof bytes - 1}});
    ck_assert_uint_eq(setup->variables.count, 1);
    ck_assert_pstr_eq(driver_setup_get(setup, "NIR_DEBUG"), "a");
}
END_TEST

START_TEST(obstacles_are_named)
{
    test_write_text("file", "");
    ck_assert_pstr_eq(LIKE(&radv, "MESA_SHADER_CACHE_DIR=a/b", "MESA_SHADER_CACHE_DISABLE=false",
                           "MESA_GLSL_CACHE_DISABLE=1", "__GL_SHADER_DISK_CACHE=0")
                          ->obstacle,
                      NULL);
    ck_assert_contains(LIKE(&radv, "MESA_SHADER_CACHE_DISABLE=True")->obstacle, "DISABLE=True");
    ck_assert_contains(LIKE(&radv, "RADV_DEBUG=info,nocache")->obstacle, "off by RADV_DEBUG");
    ck_assert_contains(LIKE(&nvidia, "__GL_SHADER_DISK_CACHE=0")->obstacle, "off by __GL");
    ck_assert_contains(LIKE(&radv, "XDG_CACHE_HOME=file/a")->obstacle, "file/a: Not a directory");
    ck_assert_contains(LIKE(&radv, test_format("NIR_SKIP=%70000d", 1))->obstacle,
                       "its NIR_SKIP is too long");
    DriverCommand command = driver_command_make(LIKE(&radv, "A=1"), NULL);
    ck_assert_contains(command.obstacle, "-bit spvcache-replay is not installed");
    driver_command_free(&command);
}
END_TEST

START_TEST(the_systems_driver_follows_one_that_is_gone)
{
    const DriverSetup *setup = LIKE(&radv, "VK_ICD_FILENAMES=gone.json");
    ck_assert_pstr_eq(driver_setup_get(setup, "VK_ICD_FILENAMES"), NULL);
    ck_assert_contains(setup->doubt, "is gone");
    ck_assert_uint_eq(setup->gpu.device_id, radv.deviceID);
    test_write_text("here.json", "{}");
    ck_assert_pstr_eq(LIKE(&radv, "VK_ICD_FILENAMES=gone.json:here.json")->doubt, NULL);
}
END_TEST

START_TEST(a_game_that_never_ran_here_is_guessed)
{
    test_script_ok("mkdir -p .steam/steam/steamapps disk/620/fozpipelinesv6;"
                   "ln -s ~/disk .steam/steam/steamapps/shadercache",
                   NULL);
    setenv("DRI_PRIME", "8086:56a0!", 1);
    const DriverSetup *imported = open_setup((DriverRequest){.name = "A.exe", .steam_id = 620});
    ck_assert_contains(driver_cache(imported).folder, "shadercache/620/mesa_shader_cache_sf");
    ck_assert_pstr_eq(driver_setup_get(imported, "MESA_DRICONF_EXECUTABLE_OVERRIDE"), "A.exe");
    ck_assert_uint_eq(imported->gpu.device_id, 0x56a0);

    const char *archive = ".steam/steam/steamapps/shadercache/620/fozpipelinesv6/a.foz";
    ck_assert_contains(driver_cache(open_setup((DriverRequest){.archive = archive})).folder,
                       "disk/620/mesa_shader_cache_sf");
    ck_assert_str_eq(driver_cache(open_setup((DriverRequest){.archive = "a.foz"})).folder,
                     test_format("%s/.cache/mesa_shader_cache", folder));

    unsetenv("DRI_PRIME");
    test_write_text("nvidia.json", "{}");
    setenv("VK_DRIVER_FILES", "nvidia.json", 1);
    ck_assert_contains(open_setup((DriverRequest){0})->obstacle, "launch the game once");
}
END_TEST

START_TEST(nvidia_gets_one_child_with_the_games_file_name)
{
    const DriverSetup *setup = LIKE(&nvidia, "HOME=.");
    ck_assert(setup->takes_one_child);
    ck_assert_contains(setup->doubt, "has not been tried");
    ck_assert_str_eq(child_output(setup, "echo ${0##*/} old"), "driver old\n");
    ck_assert_str_eq(child_output(setup, "echo ${0##*/} newer"), "driver newer\n");

    ck_assert_uint_eq(driver_cache(setup).limit, 1 << 30);
    test_script_ok("mkdir -p .nv/GLCache/a/b; echo 1234 >.nv/GLCache/a/b/c.bin", NULL);
    ck_assert_uint_eq(driver_cache(setup).limit, 128 << 20);
    ck_assert_uint_eq(driver_cache(setup).used, 5);
}
END_TEST

START_TEST(another_uuid_is_a_mismatch_unless_something_changed)
{
    test_script_ok("cc -shared -xc /dev/null -o libvulkan_a.so", NULL);
    const DriverSetup *without_file = LIKE(&radv, "HOME=.");
    ck_assert_ptr_nonnull(dlopen("./libvulkan_a.so", RTLD_NOW));
    const DriverSetup *setup = LIKE(&radv, "HOME=.");
    ReplayDriver found = {
        .vendor_id = radv.vendorID, .device_id = radv.deviceID, .cache_uuid = {1}};
    ck_assert_pstr_eq(driver_setup_mismatch(setup, &found), NULL);
    found.cache_uuid[15] = 2;
    ck_assert_contains(driver_setup_mismatch(setup, &found), "other settings");
    ck_assert_pstr_eq(driver_setup_mismatch(without_file, &found), NULL);
    test_script_ok(_i == 0 ? "touch .drirc" : "touch new; mv new libvulkan_a.so", NULL);
    ck_assert_pstr_eq(driver_setup_mismatch(setup, &found), NULL);
}
END_TEST

#define FILES "c/mesa_shader_cache/"
#define DATABASE "c/mesa_shader_cache_db/part0/mesa_cache.db"

static const struct {
    const char *script;
    DriverChange change;
} changes[] = {
    {"echo >" FILES "0a/new; echo >>" DATABASE "; echo >lib/other.so", DRIVER_UNCHANGED},
    {"echo >>lib/libvulkan_a.so", DRIVER_CHANGED},
    {"cp -p lib/libvulkan_a.so new; mv new lib/libvulkan_a.so", DRIVER_CHANGED},
    {"echo >>b.so", DRIVER_CHANGED},
    {"echo {} >share/vulkan/icd.d/c.json", DRIVER_CHANGED},
    {"echo >.drirc", DRIVER_CHANGED},
    {"rm -r c", DRIVER_CACHE_EMPTIED},
    {"cp -a c d; rm -r c; mv d c", DRIVER_CACHE_EMPTIED},
    {"rm " FILES "0a/entry", DRIVER_CACHE_TRIMMED},
    {"truncate -s 50 " DATABASE, DRIVER_CACHE_TRIMMED},
    {"truncate -s 1000 " DATABASE, DRIVER_CACHE_TRIMMED},
};

START_TEST(each_change_is_noticed)
{
    test_script_ok("mkdir -p lib share/vulkan/icd.d " FILES "0a $(dirname " DATABASE ");"
                   "touch lib/libvulkan_a.so b.so " FILES "0a/entry; truncate -s 100 " DATABASE ";"
                   "manifest() { echo '{\"ICD\": {\"library_path\": \"'$1'\"}}'; };"
                   "manifest libvulkan_a.so >share/vulkan/icd.d/a.json;"
                   "manifest ../../../b.so >share/vulkan/icd.d/b.json",
                   NULL);
    const DriverSetup *setup = LIKE(&radv, "HOME=.", "XDG_DATA_DIRS=share", "LD_LIBRARY_PATH=lib",
                                    "MESA_SHADER_CACHE_DIR=c", "MESA_SHADER_CACHE_MAX_SIZE=1K");
    DriverStamp stamp = driver_stamp(setup);
    test_script_ok(changes[_i].script, NULL);
    ck_assert_int_eq(driver_change_since(setup, &stamp), changes[_i].change);
}
END_TEST

#define APPLICATION_OF(...) flatpak_parse((char *const *)TEST_ARGS(__VA_ARGS__)).application

START_TEST(flatpaks_application_is_found_in_a_command)
{
    ck_assert_pstr_eq(
        APPLICATION_OF("/usr/bin/flatpak", "run", "--branch=stable", "a.b.C", "d.e.f"), "a.b.C");
    ck_assert_pstr_eq(
        APPLICATION_OF("env", "flatpak", "--user", "run", "--command", "x.y.sh", "a.b.C//beta"),
        "a.b.C//beta");
    ck_assert_pstr_eq(APPLICATION_OF("flatpak", "update", "a.b.C"), NULL);
    ck_assert_pstr_eq(APPLICATION_OF("flatpak"), NULL);
    ck_assert_pstr_eq(APPLICATION_OF("game", "run", "a.b.C"), NULL);
}
END_TEST

TCase *setup_case(void)
{
    TCase *tests = test_case("setup");
    tcase_add_checked_fixture(tests, enter_folder, NULL);
    tcase_add_test(tests, only_what_drivers_read_is_captured);
    tcase_add_loop_test(tests, the_name_is_the_one_that_mesa_sees, 0, 3);
    tcase_add_test(tests, the_callers_variables_count_only_at_a_launch);
    tcase_add_test(tests, a_damaged_environment_sets_nothing_else);
    tcase_add_test(tests, obstacles_are_named);
    tcase_add_test(tests, the_systems_driver_follows_one_that_is_gone);
    tcase_add_test(tests, a_game_that_never_ran_here_is_guessed);
    tcase_add_test(tests, nvidia_gets_one_child_with_the_games_file_name);
    tcase_add_loop_test(tests, another_uuid_is_a_mismatch_unless_something_changed, 0, 2);
    tcase_add_loop_test(tests, each_change_is_noticed, 0, TEST_COUNT(changes));
    tcase_add_test(tests, flatpaks_application_is_found_in_a_command);
    return tests;
}
