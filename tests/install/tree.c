/* make install and make uninstall. */
#include "tests/install/install.h"

START_TEST(a_staged_tree_works_after_a_move_and_beside_another)
{
    script("built_make install DESTDIR=\"$PWD/it's staged\" PREFIX=/opt/x\n"
           "mv \"it's staged/opt/x\" moved; mkdir work; tree=$PWD/moved; cd work\n"
           "sed -i \"s|^prefix=/opt/x$|prefix=$tree|\" $tree/lib/pkgconfig/*.pc\n"
           "cp -a $tree ../other; export XDG_DATA_DIRS=$PWD/../other/share:/usr/share\n"
           "PATH=$tree/bin:$PATH PKG_CONFIG_PATH=$tree/lib/pkgconfig LD_LIBRARY_PATH=$tree/lib "
           "\"$SOURCE/tests/install/user/use.sh\" $tree $tree/lib");
}
END_TEST

START_TEST(everything_is_installed_for_everyone)
{
    script("umask 077; built_make install DESTDIR=$PWD/stage; cd stage/usr/local\n"
           "ls lib/systemd/{user,system}/spvcached.{socket,service} "
           "lib/systemd/user/{,timers.target.wants/}spvcache-precompile.timer "
           "lib/systemd/user/spvcache-precompile.service share/man/man1/spvcache.1 "
           "share/bash-completion/completions/spvcache share/zsh/site-functions/_spvcache "
           "share/fish/vendor_completions.d/spvcache.fish "
           "share/doc/spvcache/{LICENSE,README.md,docs/install.md}");
    ck_assert_str_eq(script("find stage ! -type l ! -perm 644 ! -perm 755 -o -xtype l"), "");
    ck_assert_str_eq(script("grep_or_none -rIlF -e \"$PWD\" -e \"$SOURCE/\" stage"), "");
    ck_assert_str_eq(script("cd stage/usr/local/share/vulkan/implicit_layer.d\n"
                            "for manifest in VkLayer_spvcache{,.i386}.json; do\n"
                            "  readelf -h $(grep library_path $manifest | cut -d'\"' -f4)\n"
                            "done | grep -o 'ELF[0-9]\\+'"),
                     "ELF64\nELF32\n");
}
END_TEST

START_TEST(libraries_export_just_what_their_headers_declare)
{
    script("built_make install PREFIX=$PWD LDCONFIG=\n"
           "for name in spvcache spvcache-opt; do\n"
           "  readelf -d lib/lib$name.so | grep -F \"soname: [lib$name.so.0]\"\n"
           "  diff <(nm -D --defined-only -j lib/lib$name.so.0 | sort) "
           "       <(grep -oP '\\bspvcache_\\w+(?=\\()' include/${name/-/_}.h | sort -u)\n"
           "done");
    ck_assert_str_eq(script("readelf -d bin/* lib/*.so lib*/*/*.so | grep_or_none PATH"), "");
}
END_TEST

START_TEST(odd_folders_stay_text)
{
    script(
        "prefix=\"$PWD/a b&c|100%\"; mkdir -p \"$prefix\" far/away\n"
        "ln -s $PWD/far/away \"$prefix/share\"\n"
        "built_make install PREFIX=\"$prefix\" LIBDIR=\"$prefix/lib/64\" LDCONFIG=\n"
        "systemd-analyze verify --user --recursive-errors=no far/away/systemd/user/spvc*\n"
        "condition=$(grep ^ConditionFile far/away/systemd/user/spvcache-precompile.service)\n"
        "systemd-analyze condition \"$condition\"\n"
        "eval \"set -- $(PKG_CONFIG_PATH=$prefix/lib/64/pkgconfig pkg-config --libs spvcache)\"\n"
        "test \"$1\" = \"-L$prefix/lib/64\"\n"
        "(cd far/away/vulkan/implicit_layer.d\n"
        " test -f \"$(grep library_path VkLayer_spvcache.json | cut -d'\"' -f4)\")\n"
        "built_make uninstall PREFIX=\"$prefix\" LDCONFIG=\n"
        "if systemd-analyze condition \"$condition\"; then exit 1; fi");
    ck_assert_str_eq(script("find . | sort"),
                     ".\n./a b&c|100%\n./a b&c|100%/share\n./far\n./far/away\n");
}
END_TEST

START_TEST(uninstall_removes_just_what_install_made)
{
    script("mkdir -p usr/{bin,include}; touch usr/bin/spvcache-other\n"
           "built_make install DESTDIR=$PWD PREFIX=/usr\n"
           "built_make install DESTDIR=$PWD PREFIX=/usr LIBDIR=/usr/lib64\n"
           "touch usr/share/man/man1/later.1; rm -r usr/share/zsh\n"
           "bare_make -C \"$SOURCE\" uninstall BUILD=$PWD/none DESTDIR=$PWD PREFIX=/usr");
    ck_assert_str_eq(script("find * | sort"),
                     "usr\nusr/bin\nusr/bin/spvcache-other\nusr/include\nusr/share\nusr/share/man\n"
                     "usr/share/man/man1\nusr/share/man/man1/later.1\n");
}
END_TEST

START_TEST(mistakes_are_named_before_anything_is_made)
{
    static const char *const cases[][2] = {
        {"install PREFIX=out", "PREFIX must start with /"},
        {"install 'PREFIX=~/.local'", "PREFIX must start with /"},
        {"install LIBDIR=lib64", "LIBDIR must start with /"},
        {"install BINDIR=", "BINDIR must start with /"},
        {"install 'PREFIX=/a\"b'", "PREFIX must not hold"},
        {"install LIBDIR=/usr/local/lib32/", "LIB32DIR must differ"},
        {"uninstall", "nothing to uninstall"},
    };
    for (int i = 0; i < TEST_COUNT(cases); i++) {
        const char *said =
            script(test_format("fails built_make DESTDIR=$PWD/stage %s", cases[i][0]));
        ck_assert_contains(said, cases[i][1]);
        ck_assert_str_eq(script("ls"), "");
    }
}
END_TEST

TCase *tree_case(void)
{
    TCase *tests = script_case("tree");
    tcase_add_test(tests, a_staged_tree_works_after_a_move_and_beside_another);
    tcase_add_test(tests, everything_is_installed_for_everyone);
    tcase_add_test(tests, libraries_export_just_what_their_headers_declare);
    tcase_add_test(tests, odd_folders_stay_text);
    tcase_add_test(tests, uninstall_removes_just_what_install_made);
    tcase_add_test(tests, mistakes_are_named_before_anything_is_made);
    return tests;
}
