/* The text of docs/recipes.md, and the CMake package, in a tree that has been moved. */
#include "tests/install/install.h"

static const char prelude[] =
    "recipe() { sed -n \"/^## $1\\$/,/^\\`\\`\\`\\$/p\" \"$SOURCE/docs/recipes.md\" | "
    "sed '1,/^```/d; $d' | grep .; }\n"
    "is_optimized() { spirv-val --target-env vulkan1.2 \"$1\"; spirv-dis \"$1\" >listing\n"
    "  fails grep OpFunctionCall listing; }\n"
    "steps() { \"$@\" >log || { cat log; return 1; }; grep_or_none -c \"$step\" log; }\n"
    "expect() { local count; count=$(steps \"${@:2}\"); test $count = $1 || "
    "{ cat log; echo \"not $1 steps\"; return 1; }; }\n"
    "mkdir 'my game'; cd 'my game'; cp -r \"$SOURCE/tests/install/recipes\" shaders\n"
    "unset MAKEFLAGS MAKELEVEL CFLAGS; step=Optimizing\n";

static const char *recipe_script(const char *text)
{
    return script(
        test_format("PATH=$(cd \"$SOURCE\"; realpath \"$BUILT\"):$PATH\n%s%s", prelude, text));
}

static const char *package_script(const char *text)
{
    return script(
        test_format("built_make install DESTDIR=$PWD PREFIX=/x LIBDIR=/x/lib/64\n"
                    "mv x 'moved tree'; export CMAKE_PREFIX_PATH=\"$PWD/moved tree\"\n%s%s",
                    prelude, text));
}

START_TEST(cmake_rebuilds_just_what_changed)
{
    package_script(test_format(
        "recipe CMake >CMakeLists.txt; echo 'int main(void) { return 0; }' >main.c\n"
        "cmake -G '%s' -B 'out 1'; build() { cmake --build 'out 1' --target game; }\n"
        "result='out 1/optimized/sky.frag.spv'\n"
        "expect 1 build; is_optimized \"$result\"; grep -F 0.25 listing; expect 0 build\n"
        "sed -i s/0.125/0.375/ shaders/tint.glsl\n"
        "expect 1 build; is_optimized \"$result\"; grep -F 0.75 listing; grep OpName listing\n"
        "touch \"$CMAKE_PREFIX_PATH/bin/spvcache-opt\"; expect 1 build\n"
        "rm -r 'out 1/optimized'; expect 1 build\n"
        "cmake -DCMAKE_BUILD_TYPE=Release 'out 1'\n"
        "expect 1 build; is_optimized \"$result\"; fails grep OpName listing",
        _i ? "Ninja" : "Unix Makefiles"));
}
END_TEST

START_TEST(cmake_takes_listed_modules_and_names_mistakes)
{
    package_script(
        "mkdir -p m/{a,b}; tee m/a/x.spv 'm/b/x y.spv' m/b/x.spv >/dev/null "
        "<\"$(cd \"$SOURCE\"; realpath \"$BUILT\")/tests/sample.spv\"; echo -O >flags\n"
        "configure() { printf '%s\\n' 'cmake_minimum_required(VERSION 3.20)' 'project(p NONE)' "
        "\"find_package(spvcache ${2-0.1} REQUIRED)\" \"spvcache_optimize_shaders(all-of $1)\" "
        "'file(WRITE list \"${made}\")' >CMakeLists.txt; cmake -G Ninja -B out 2>&1 | "
        "tr -s '\\n ' ' ' >said; }\n"
        "configure 'SHADERS m/a/x.spv \"m/b/x y.spv\" BASE_DIRECTORY m OUTPUT_DIRECTORY o "
        "FLAGS -Oconfig=flags OUTPUTS_VARIABLE made'\n"
        "test \"$(cat list)\" = \"$PWD/out/o/a/x.spv;$PWD/out/o/b/x y.spv\"\n"
        "expect 2 ninja -C out; spvcache_opt=$CMAKE_PREFIX_PATH/bin/spvcache-opt\n"
        "\"$spvcache_opt\" -O m/a/x.spv -o - | cmp - 'out/o/b/x y.spv'\n"
        "touch m/a/x.spv; expect 1 ninja -C out; touch flags; expect 2 ninja -C out\n"
        "echo broken >m/a/x.spv; fails ninja -C out; fails ninja -C out\n"
        "fails configure 'SHADERS m/a/x.spv m/b/x.spv BASE_DIRECTORY shaders'; grep both said\n"
        "fails configure 'SHADERS m/a/x.spv OUTPUT_DIRECTORY ..'; grep 'its own output' said\n"
        "fails configure ''; grep 'give SHADERS' said\n"
        "fails configure m/a/x.spv; grep 'unknown arguments' said\n"
        "fails configure '' 'COMPONENTS nothing'; grep 'nothing is not installed' said\n"
        "fails configure '' 99; grep 'requested version' said");
}
END_TEST

START_TEST(cmake_links_each_library)
{
    package_script("cp \"$SOURCE/tests/install/recipes/libraries.cmake\" CMakeLists.txt\n"
                   "cmake -G Ninja -B out; ninja -C out\n"
                   "out/optimizer; out/optimizer-static; out/client\n"
                   "readelf -d out/optimizer-static >needs; fails grep spvcache needs");
}
END_TEST

START_TEST(meson_rebuilds_after_an_include_changes)
{
    recipe_script("recipe Meson >meson.build; meson setup out; step=sky.frag.spv\n"
                  "expect 1 ninja -C out; expect 0 ninja -C out\n"
                  "sed -i s/0.125/0.375/ shaders/tint.glsl\n"
                  "expect 1 ninja -C out; is_optimized out/sky.frag.spv; grep -F 0.75 listing");
}
END_TEST

START_TEST(each_compilers_recipe_gives_an_optimized_module)
{
    static const char *const compilers[] = {"glslc", "glslang", "DXC", "Slang"};
    recipe_script(test_format("ln -s shaders/stand-in.sh dxc; ln -s shaders/stand-in.sh slangc\n"
                              "recipe %s >recipe; PATH=$PWD:$PATH bash -e recipe\n"
                              "spirv-dis plain.spv >listing; grep OpFunctionCall listing\n"
                              "is_optimized sky.spv",
                              compilers[_i]));
}
END_TEST

TCase *recipes_case(void)
{
    TCase *tests = script_case("recipes");
    tcase_add_loop_test(tests, cmake_rebuilds_just_what_changed, 0, 2);
    tcase_add_test(tests, cmake_takes_listed_modules_and_names_mistakes);
    tcase_add_test(tests, cmake_links_each_library);
    tcase_add_test(tests, meson_rebuilds_after_an_include_changes);
    tcase_add_loop_test(tests, each_compilers_recipe_gives_an_optimized_module, 0, 4);
    return tests;
}
