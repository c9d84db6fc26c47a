#include "tests/install/install.h"

#include <stdlib.h>
#include <unistd.h>

/* None of the variables of the make that runs this suite may reach the one that it runs. */
static const char prelude[] =
    "set -u; exec 2>&1\n"
    "bare_make() { env -i PATH=\"$PATH\" HOME=\"$HOME\" make -s \"$@\"; }\n"
    "built_make() { bare_make -C \"$SOURCE\" -o all -o layer32 BUILD=\"$BUILT\" \"$@\"; }\n";

const char *script(const char *text)
{
    return test_script_ok(test_format("%s%s", prelude, text), NULL).out.data;
}

static void set_up(void)
{
    char *source = getcwd(NULL, 0);
    setenv("SOURCE", source, 1);
    free(source);
    const char *build = getenv("SPVCACHE_BUILD");
    setenv("BUILT", build ? build : "build", 1);
    setenv("LC_ALL", "C", 1);
    ck_assert_int_eq(chdir(test_temp_dir()), 0);
}

TCase *script_case(const char *name)
{
    TCase *tests = test_case(name);
    tcase_add_checked_fixture(tests, set_up, NULL);
    return tests;
}

int main(void)
{
    return test_main("install",
                     TEST_CASES(tree_case(), source_case(), recipes_case(), setup_case()));
}
