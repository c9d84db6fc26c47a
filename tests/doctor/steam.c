/* Faults around Steam's container and Flatpak's Steam, of which only the files are here. */
#include "tests/doctor/fixture.h"

#define STEAM "mkdir -p ~/.steam/steam/{steamapps,userdata/1/config};"
#define GAME(options)                                                                              \
    STEAM "echo 'Store { apps { 620 { LaunchOptions \"" options "\" } } }' "                       \
          ">~/.steam/steam/userdata/1/config/localconfig.vdf;"
#define IN_RUN(variables) OWN_MOUNTS variables " SPVCACHE_SOCKET=/run/user/socket " DOCTOR "'"

#define FLATPAK(below) "mkdir -p ~/.var/app/" below "; "

static const Scenario scenarios[] = {
    {GAME("spvcache run -- %command%") IN_RUN(""), "steam", "ok", .message = "%command%: 1"},
    {GAME("spvcache run --") DOCTOR, "steam", "problem", "lack %command%", .fix = "-- %command%"},
    {GAME("SPVCACHE=1 %command%") IN_RUN(""), "steam", "problem", "hides", .fix = "spvcache run"},
    {GAME("SPVCACHE=1 %command%") DOCTOR, "steam", "note", "Fossilize", .fix = "spvcache run"},
    {GAME("VK_INSTANCE_LAYERS=VK_LAYER_SPVCACHE_optimizer %command%") DOCTOR, "steam", "ok",
     .message = ": 1"},
    {STEAM IN_RUN("SPVCACHE=1"), "steam", "problem", "hides /run/user", .fix = "FILESYSTEMS_RW"},
    {STEAM IN_RUN("SPVCACHE=1 PRESSURE_VESSEL_FILESYSTEMS_RW=/a:/run/user"), "steam", "ok",
     .message = "can be given /run/user"},
    {STEAM "SPVCACHE_SOCKET=a:b/socket " DOCTOR, "steam", "problem", "cannot be given",
     .fix = "colon"},
    {STEAM "echo 'a { 1 {' >~/.steam/steam/steamapps/libraryfolders.vdf;" DOCTOR, "steam", "note",
     "steamapps/libraryfolders.vdf: it ends before", .fix = "Storage"},
    {STEAM "PRESSURE_VESSEL_IMPORT_VULKAN_LAYERS=0 " DOCTOR, "steam", "problem", "import no",
     .fix = "unset"},
    {OWN_MOUNTS "mkdir /run/pressure-vessel;" DOCTOR "'", "steam", "problem", "reaches no daemon",
     .fix = "spvcache run"},

    {FLATPAK("net.lutris.Lutris") DOCTOR, "flatpak", "note", "cannot call",
     .fix = "spvcache run -- flatpak run net.lutris.Lutris"},
    {FLATPAK("com.valvesoftware.Steam/.local/share/vulkan/implicit_layer.d") "touch "
                                                                             "$_/"
                                                                             "VkLayer_spvcache."
                                                                             "json;" DOCTOR,
     "flatpak", "note", "can hide", .fix = "run: rm"},
};

START_TEST(each_fault_is_found)
{
    assert_finding(&scenarios[_i]);
}
END_TEST

TCase *steam_case(void)
{
    TCase *tests = doctor_case("steam");
    tcase_add_loop_test(tests, each_fault_is_found, 0, TEST_COUNT(scenarios));
    return tests;
}
