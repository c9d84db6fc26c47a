/* What a packager relies on: the archive, the compiler's variables and debian/. */
#include "tests/install/install.h"

#define NAME "spvcache-" SPVCACHE_VERSION

START_TEST(the_archive_holds_the_sources_and_makes_itself_again)
{
    script("bare_make -C \"$SOURCE\" dist BUILD=$PWD/out; tar -xzf out/" NAME ".tar.gz\n"
           "cd " NAME "; ls LICENSE debian/rules; test -x setup; test ! -e build; test ! -e .git\n"
           "bare_make -n install deb >/dev/null\n"
           "mkdir -p build/obj; touch build/obj/a.o; bare_make dist\n"
           "cmp {build,../out}/" NAME ".tar.gz");
}
END_TEST

START_TEST(the_callers_compiler_and_flags_are_used)
{
    script("bare_make -C \"$SOURCE\" -n all layer32 BUILD=$PWD/out CC='env MY=CC cc' "
           "CPPFLAGS=-DMY_CPP CFLAGS=-DMY_C_ LDFLAGS=-LMY_LD | grep -e ' -o ' >commands\n"
           "grep -e ' -c ' commands >compiles; grep -v -e ' -c ' -e ' -r ' commands >links\n"
           "grep -q ir/read.c compiles; grep -q out/spvcached links");
    ck_assert_str_eq(script("grep_or_none -v '^env MY=CC cc .*MY_C_' commands\n"
                            "grep_or_none -v MY_CPP compiles; grep_or_none -v MY_LD links"),
                     "");
}
END_TEST

/* The tables come out the same with the system's grammar hidden, and no file includes its headers.
 */
START_TEST(installed_spirv_headers_make_no_difference)
{
    script("tables='spirv_names.h grammar_tables.c requirement_tables.c'\n"
           "unshare -rmn bash -euc '\n"
           "  [ ! -d /usr/include/spirv ] || mount -t tmpfs none /usr/include/spirv\n"
           "  env -i PATH=\"$PATH\" make -sC \"$SOURCE\" BUILD=$PWD/out \"$@\"' - "
           "$(printf \"$PWD/out/gen/%s \" $tables)\n"
           "here=$PWD; cd \"$SOURCE\"\n"
           "for table in $tables; do cmp \"$here/out/gen/$table\" \"$BUILT/gen/$table\"; done");
    ck_assert_str_eq(
        script("cd \"$SOURCE\"; grep_or_none -rlE --include='*.[ch]' --exclude-dir=build "
               "'^#include .spirv/' ."),
        "");
}
END_TEST

START_TEST(the_debian_package_has_our_version)
{
    ck_assert_contains(script("head -n 1 \"$SOURCE/debian/changelog\""),
                       "spvcache (" SPVCACHE_VERSION ")");
}
END_TEST

TCase *source_case(void)
{
    TCase *tests = script_case("source");
    tcase_add_test(tests, the_archive_holds_the_sources_and_makes_itself_again);
    tcase_add_test(tests, the_callers_compiler_and_flags_are_used);
    tcase_add_test(tests, installed_spirv_headers_make_no_difference);
    tcase_add_test(tests, the_debian_package_has_our_version);
    return tests;
}
