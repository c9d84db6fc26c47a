/* The command lines that people really use. */
#include "tests/dropin/dropin.h"

#include <string.h>

enum { LINE_COUNT = 50, MOST_REFUSED = 3 };

typedef struct Line {
    const char *flags;
    const char *refused; /* NULL if it works */
} Line;

static Line lines[LINE_COUNT];
static int line_count;
static const char *shader;

/* Before the tests, which each start in a folder of their own. */
static void read_lines(void)
{
    char *rest = test_read_file("tests/dropin/public_lines.txt").data;
    for (char *row = NULL; (row = strsep(&rest, "\n"));) {
        if (*row == '#' || !strsep(&row, "|") || !row)
            continue;
        const char *flags = strsep(&row, "|");
        lines[line_count++ % LINE_COUNT] = (Line){flags, row ? row + 1 : NULL};
    }
    shader = test_read_file("tests/dropin/public_lines.frag").data;
}

START_TEST(test_nearly_all_of_fifty_work)
{
    int refused = 0;
    ck_assert_int_eq(line_count, LINE_COUNT);
    for (int i = 0; i < LINE_COUNT; i++) {
        refused += lines[i].refused != NULL;
        for (int earlier = 0; earlier < i; earlier++)
            ck_assert_str_ne(lines[i].flags, lines[earlier].flags);
    }
    ck_assert_int_le(refused, MOST_REFUSED);
}
END_TEST

static const char *environment_of(const char *flags)
{
    const char *flag = strstr(flags, "--target-env=");
    const char *name = flag ? strchr(flag, '=') + 1 : "vulkan1.0";
    return test_format("%.*s", (int)strcspn(name, " "), name);
}

START_TEST(test_works_or_is_refused_by_name)
{
    Line line = lines[_i];
    const char *environment = environment_of(line.flags);
    TestBytes module = test_compile_glsl(
        shader, "frag", test_contains(environment, "opengl") ? "opengl" : environment);
    test_write_file("m.spv", module.data, module.size);
    test_write_text("flags.conf", "--merge-return\n--inline-entry-points-exhaustive\n-O\n");
    const char *command = test_format("spvcache-opt %s m.spv -o x.spv", line.flags);
    if (line.refused) {
        assert_refused((Refusal){command, test_format("%s is not supported", line.refused)});
        return;
    }
    TestRun run =
        shell(0, test_format("%s; spirv-val --target-env %s x.spv", command, environment));
    ck_assert_msg(!test_contains(run.err.data, "spvcache:"), "%s: %s", command, run.err.data);
    /* Leaving the module as it is counts only if spirv-opt finds nothing to do either. */
    if (test_bytes_equal(test_read_file("x.spv"), module))
        shell(0, test_format("spirv-opt %s m.spv -o - | cmp - m.spv >&2", line.flags));
}
END_TEST

TCase *public_lines_case(void)
{
    read_lines();
    TCase *tests = cli_case("public_lines");
    tcase_add_test(tests, test_nearly_all_of_fifty_work);
    tcase_add_loop_test(tests, test_works_or_is_refused_by_name, 0, LINE_COUNT);
    return tests;
}
