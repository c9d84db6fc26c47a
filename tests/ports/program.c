/* spvcache-opt's files and streams, and what is installed for Windows. */
#include "tests/ports/ports.h"

enum { SECONDS = 600 };

START_TEST(files_and_streams_keep_their_bytes)
{
    port_script("opt() { port spvcache-opt \"$@\"; }; cp \"$BUILT/tests/variants.spv\" a.spv\n"
                /* 168626714 is Ctrl-Z, LF, CR and LF. */
                "flags=(--set-spec-const-default-value 2:168626714 -O)\n"
                "\"$BUILT/spvcache-opt\" \"${flags[@]}\" a.spv -o wanted\n"
                "opt \"${flags[@]}\" a.spv -o - | cmp - wanted\n"
                "cat wanted | opt -o - | cmp - wanted; opt wanted -o copy; cmp copy wanted\n"

                "deep=$(printf 'a long name for a folder %d/' {1..12})/шейдер; mkdir -p \"$deep\"\n"
                "name=$deep/着色器😀.spv; cp a.spv \"$name\"; ln \"$name\" old\n"
                "printf '\\xef\\xbb\\xbf%s\\r\\n' '# flags' >flags; printf '%s\\r\\n' "
                "\"${flags[@]}\" \"${name##*/}\" >>flags\n"
                "(cd \"$deep\"; mv ./*.spv \"$OLDPWD\"); opt -Oconfig=flags -o \"$name\"; cmp "
                "\"$name\" wanted\n"
                "ln -f old \"$name\"; opt \"${flags[@]}\" \"$name\" -o \"$name\"\n"
                "cmp \"$name\" wanted; cmp old a.spv\n"
                "printf '%s\\r\\n' \"${flags[@]}\" | iconv -t UTF-16 >flags\n"
                "opt -Oconfig=flags a.spv -o - | cmp - wanted\n"

                "refused() { fails opt \"${@:2}\" 2>said; grep -F \"$1\" said; }\n"
                "head -c 100 a.spv >short; refused 'at word' -O short -o copy; cmp copy wanted\n"
                "refused 'нет.spv: cannot read: No such file' нет.spv -o copy\n"
                "refused 'cannot write none/x: No such file' a.spv -o none/x\n"
                "mkdir folder; refused 'Is a directory' a.spv -o folder; refused 'Is a directory' "
                "folder -o x\n"
                "test -z \"$(find . -name '.spvcache-*')\"\n"

                "find \"$SOURCE/" PACKAGED_CORPUS "/\" -name '*.spv' | while read -r module; do\n"
                "  \"$BUILT/spvcache-opt\" --skip-validation -O \"$module\" -o wanted\n"
                "  opt --skip-validation -O \"$module\" -o got </dev/null; cmp got wanted\n"
                "done",
                NULL);
}
END_TEST

START_TEST(windows_own_paths_work_and_an_open_output_is_kept)
{
    port_script("opt() { port spvcache-opt \"$@\"; }; cp \"$BUILT/tests/variants.spv\" a.spv\n"
                "mkdir d; here=$(winepath -w .)\n"
                "opt a.spv -o NUL; opt \"$here\\\\d\\\\..\\\\a.spv\" -o 'd\\b.spv'\n"
                "opt 'd/b.spv' -o \"\\\\\\\\?\\\\$here\\\\c.spv\"; cmp a.spv c.spv\n"
                "cp \"$BUILT/windows/spvcache-opt.exe\" spirv-opt.exe\n"
                "fails wine cmd /c 'spirv-opt -O a.spv -o c.spv <c.spv' 2>said\n"
                "grep 'cannot write c.spv: Permission denied' said; cmp a.spv c.spv\n"
                "test \"$(ls -A | xargs)\" = 'a.spv c.spv d said spirv-opt.exe'",
                NULL);
}
END_TEST

START_TEST(the_windows_package_links_and_exports_just_its_header)
{
    port_script(
        "unset MAKEFLAGS CFLAGS; mingw=x86_64-w64-mingw32\n"
        "make -s -C \"$SOURCE\" -o windows install-windows BUILD=\"$BUILT\" DESTDIR=$PWD\n"
        "mv usr/local/$mingw 'a tree'\n"
        "grep -oP '\\bspvcache_\\w+(?=\\()' a*/include/spvcache_opt.h | sort -u >declared\n"
        "$mingw-objdump -p a*/bin/*.dll | sed -n '/Name Pointer] Table/,/^$/s/^\\t.*] //p' | sort "
        "| "
        "diff - declared\n"
        "$mingw-nm -gj --defined-only a*/lib/libspvcache-opt.a | sort | diff - declared\n"
        "test \"$($mingw-objdump -p a*/bin/* | sed -n 's/.*DLL Name: //p' | sort -u | xargs)\" = "
        "'KERNEL32.dll msvcrt.dll'\n"
        "cp \"$SOURCE/tests/install/recipes/libraries.cmake\" CMakeLists.txt\n"
        "echo \"spvcache_optimize_shaders(optimizer SHADERS \\\"$BUILT/tests/variants.spv\\\")\" "
        ">>CMakeLists.txt\n"
        "PATH=$BUILT:$PATH cmake -B out -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_C_COMPILER=$mingw-gcc "
        "-DCMAKE_PREFIX_PATH=\"$PWD/a tree\"; cmake --build out\n"
        "find out/optimized -name variants.spv | grep .\n"
        "wine out/optimizer-static.exe; cp a*/bin/*.dll out; wine out/optimizer.exe",
        NULL);
}
END_TEST

TCase *program_case(void)
{
    TCase *tests = test_case("program");
    tcase_set_timeout(tests, SECONDS);
    tcase_add_test(tests, files_and_streams_keep_their_bytes);
    if (port_is_windows()) {
        tcase_add_test(tests, windows_own_paths_work_and_an_open_output_is_kept);
        tcase_add_test(tests, the_windows_package_links_and_exports_just_its_header);
    }
    return tests;
}
