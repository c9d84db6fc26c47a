/* Faults of the layer, its manifests and the loader. */
#include "tests/doctor/fixture.h"

#define LIBRARY "kit/libVkLayer_spvcache.so"
#define LIBRARY_32 "kit/lib32/libVkLayer_spvcache.so"
#define MANIFEST "$LAYERS/VkLayer_spvcache.json"
#define MANIFEST_32 "$LAYERS/VkLayer_spvcache.i386.json"

/* A second installation, which comes before kit/ in the loader's order. */
#define SECOND "mkdir -p ~/.local; cp -r kit/{share,lib*} ~/.local;"
#define SECOND_LIBRARY "~/.local/libVkLayer_spvcache.so"

static const Scenario scenarios[] = {
    {DOCTOR, "layer", "note", "no Vulkan driver", .fix = "mesa-vulkan-drivers"},
    {"touch run/libvulkan.so.1; LD_LIBRARY_PATH=run " DOCTOR, "layer", "note", "no Vulkan loader",
     .fix = "libvulkan1"},
    {"SPVCACHE_DISABLE= " DOCTOR, "layer", "problem", "SPVCACHE_DISABLE", .fix = "unset"},
    {"rm " MANIFEST ";" DOCTOR, "layer layer32", "problem", "no manifest", .fix = "install"},
    {"truncate -s 99 " MANIFEST ";" DOCTOR, "layer", "problem", "cannot be read", .fix = "install"},
    {"rm " LIBRARY ";" DOCTOR, "layer", "problem", "No such file", .fix = "install"},
    {"cp " LIBRARY_32 " " LIBRARY ";" DOCTOR, "layer", "problem", "not a 64-bit", .fix = "install"},
    {COMPILE LIBRARY " <<<'extern int gone; int *p = &gone;';" DOCTOR, "layer", "problem",
     "undefined symbol: gone", .fix = "install"},
    {COMPILE LIBRARY
     " <<<'void abort(void); __attribute__((constructor)) void f() { abort(); }';" DOCTOR,
     "layer", "problem", "Aborted", .fix = "VK_LOADER_DEBUG"},
    /* Only the real loader can tell these two. */
    {DRIVERS "VK_LOADER_LAYERS_DISABLE='~implicit~' " DOCTOR, "layer", "problem", "does not load",
     .fix = "unset VK_LOADER_LAYERS_DISABLE"},
    {DRIVERS "sed -i s/disable_environment/other/ " MANIFEST ";" DOCTOR, "layer", "problem",
     "does not load", .fix = "install"},
    /* Of two copies, whichever the loader takes is right. */
    {DRIVERS SECOND DOCTOR, "layer", "ok", .message = "the loader loads"},
    {DRIVERS SECOND "sed -i s/disable_environment/other/ " MANIFEST ";" DOCTOR, "layer", "ok",
     .message = "/home/.local/libVkLayer_spvcache.so"},
    {SECOND "rm " SECOND_LIBRARY ";" DOCTOR, "layer", "note",
     "/home/.local/libVkLayer_spvcache.so: No such file", .fix = "delete it"},
    {SECOND "rm " LIBRARY ";" DOCTOR, "layer", "problem", LIBRARY ": No such", .fix = "install"},
    {SECOND "rm -r ~/.local/lib32;" DOCTOR, "layer32", "note", "No such file", .fix = "delete it"},
    {DRIVERS "sed -i 's|[./]*libVk|libVk|' " MANIFEST "; LD_LIBRARY_PATH=$PWD/kit " DOCTOR, "layer",
     "ok", .message = "the loader loads"},

    {DOCTOR, "layer32", "ok", .message = "names the 32-bit"},
    {"sed -i /library_arch/d $LAYERS/*;" DOCTOR, "layer32", "ok", .message = "/" LIBRARY_32},
    {"cp " LIBRARY " " LIBRARY_32 ";" DOCTOR, "layer32", "problem", "not a 32-bit",
     .fix = "layer32"},
    {"rm " LIBRARY_32 ";" DOCTOR, "layer32", "problem", "No such file", .fix = "layer32"},
    /* This one makes some loaders fail for 64-bit programs too. */
    {"echo { >" MANIFEST_32 ";" DOCTOR, "layer layer32", "problem", "cannot be read",
     .fix = "layer32"},
    {"rm " MANIFEST_32 "; cp " LIBRARY_32 " run/libvulkan.so.1; LD_LIBRARY_PATH=run " DOCTOR,
     "layer32", "problem", "but no layer", .fix = "layer32"},
};

START_TEST(each_fault_is_found)
{
    assert_finding(&scenarios[_i]);
}
END_TEST

TCase *layer_case(void)
{
    TCase *tests = doctor_case("layer");
    tcase_add_loop_test(tests, each_fault_is_found, 0, TEST_COUNT(scenarios));
    return tests;
}
