/* `setup` on systems of each kind, where nothing is installed and the tools only say their names.
 */
#include "tests/install/install.h"

static const char *setup_on(const char *os_release, const char *arguments)
{
    test_write_text("os-release", os_release);
    return script(test_format(
        "mkdir -p mock; ln -sf /bin/false mock/dpkg-query\n"
        "for tool in apt-get make; do\n"
        "  printf '#!/bin/sh\\necho ran %%s \"$@\"\\n' $tool >mock/$tool; chmod +x mock/$tool\n"
        "done\n"
        "PATH=$PWD/mock:$PATH unshare -rmn sh -c "
        "'mount --bind os-release /etc/os-release || exit; \"$SOURCE/setup\" %s; echo status $?'",
        arguments));
}

START_TEST(other_distributions_get_their_own_names)
{
    static const char *const cases[][3] = {
        {"ID=fedora\n", "dnf install ", " lmdb-devel "},
        {"ID=rocky\nID_LIKE=\"rhel centos fedora\"\n", "dnf install ", " vulkan-loader-devel "},
        {"ID=arch\n", "pacman -S --needed ", " systemd-libs "},
        {"ID=steamos\nID_LIKE=arch\n", "pacman -S --needed ", " lmdb "},
        {"ID=\"opensuse-tumbleweed\"\nID_LIKE=\"opensuse suse\"\n", "zypper install ",
         " cJSON-devel "},
    };
    for (int i = 0; i < TEST_COUNT(cases); i++) {
        const char *said = setup_on(cases[i][0], "demo");
        ck_assert_contains(said, cases[i][1]);
        ck_assert_contains(said, cases[i][2]);
        ck_assert_contains(said, " demo\nstatus 1\n");
        ck_assert_msg(!test_contains(said, "ran ") && !test_contains(said, "equivalents"), "%s",
                      said);
    }
}
END_TEST

START_TEST(packages_without_a_known_name_go_by_debians)
{
    const char *said = setup_on("ID=gentoo\n", "build");
    ck_assert_contains(said, "equivalents of these Debian packages:\n  binutils gcc ");
    ck_assert_contains(said, "status 1\n");
    ck_assert_contains(setup_on("ID=fedora\n", "check"), "Debian packages:\n  libvkfft-dev");
}
END_TEST

START_TEST(a_derivative_installs_what_the_debian_package_needs)
{
    const char *said = setup_on("ID=linuxmint\nID_LIKE=\"ubuntu debian\"\n", "build A=1");
    ck_assert_contains(said, " all A=1\nstatus 0\n");
    test_write_text("said", said);
    script("diff <(sed -n 's/^ran apt-get.*--no-install-recommends //p' said | xargs -n 1 | "
           "grep -vxE 'binutils|gcc|libc6-dev|make' | sort) "
           "<(sed -n '/^Build-Depends/,/^Standards/s/^ \\([^ ]*\\),$/\\1/p' "
           "\"$SOURCE/debian/control\" | sort)");
}
END_TEST

TCase *setup_case(void)
{
    TCase *tests = script_case("setup");
    tcase_add_test(tests, other_distributions_get_their_own_names);
    tcase_add_test(tests, packages_without_a_known_name_go_by_debians);
    tcase_add_test(tests, a_derivative_installs_what_the_debian_package_needs);
    return tests;
}
