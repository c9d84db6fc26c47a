/* Each `sh` block of each page must succeed, in the page's order. */
#include "tests/docs/docs.h"

#include <stdlib.h>
#include <string.h>

static TestPaths pages;

typedef struct Block {
    const char *language;
    const char *text;
} Block;

static bool next_block(const char **page, Block *block)
{
    const char *fence = strstr(*page, "\n```");
    if (!fence)
        return false;
    const char *language = fence + strlen("\n```");
    const char *start = language + strcspn(language, "\n");
    const char *end = strstr(start, "\n```\n");
    ck_assert_msg(end, "a block does not end: %.200s", fence);
    *block = (Block){test_format("%.*s", (int)(start - language), language),
                     test_format("%.*s", (int)(end - start), start + 1)};
    *page = end + strlen("\n```");
    return true;
}

/* Gives the number of blocks run. A block of C is the example.c of those after it. */
static int follow(const char *path)
{
    const char *page = test_read_file(path).data;
    /* What comes before needs a broken build, so the faults suite runs it. */
    if (test_contains(path, "docs/faults.md"))
        page = strstr(page, "\n## The deny list\n");
    ck_assert_ptr_nonnull(page);
    int count = 0;
    for (Block block; next_block(&page, &block);) {
        if (strcmp(block.language, "c") == 0)
            test_write_text("example.c", block.text);
        if (strcmp(block.language, "sh") != 0)
            continue;
        TestRun run = test_script(test_format("set -x\n%s", block.text), NULL);
        ck_assert_msg(run.status == 0, "%s: status %d from\n%.1500s\n%.2000s", path, run.status,
                      block.text, run.err.data);
        count++;
    }
    return count;
}

START_TEST(the_commands_of_a_page_succeed)
{
    ck_assert_int_gt(follow(pages.paths[_i]), 0);
}
END_TEST

static const char *protocol_page;

START_TEST(the_python_client_gets_the_optimized_module)
{
    const char *page = protocol_page;
    Block block = {"", ""};
    while (strcmp(block.language, "python") != 0)
        ck_assert(next_block(&page, &block));
    const char *program = test_format(
        "%s\nimport os, sys\nsys.stdout.buffer.write(optimize(os.environ['SPVCACHE_SOCKET'], "
        "open('shader.spv', 'rb').read()))",
        block.text);
    TestBytes wanted = test_run_ok(TEST_ARGS("spvcache", "get", "shader.spv", "-o", "-")).out;
    ck_assert_uint_lt(wanted.size, test_read_file("shader.spv").size);
    ck_assert(test_bytes_equal(test_run_ok(TEST_ARGS("python3", "-c", program)).out, wanted));
}
END_TEST

static void add_page(const char *path)
{
    if (test_contains(test_read_file(path).data, "\n```sh\n"))
        pages.paths[pages.count++] = realpath(path, NULL);
}

TCase *pages_case(void)
{
    TestPaths topics = test_find_files("docs", ".md");
    pages.paths = test_alloc((topics.count + 1) * sizeof *pages.paths);
    add_page("README.md");
    for (size_t i = 0; i < topics.count; i++)
        add_page(topics.paths[i]);
    protocol_page = test_read_file("docs/formats.md").data;

    TCase *tests = test_case("pages");
    tcase_add_checked_fixture(tests, example_folder_enter, example_folder_leave);
    tcase_add_loop_test(tests, the_commands_of_a_page_succeed, 0, (int)pages.count);
    tcase_add_test(tests, the_python_client_gets_the_optimized_module);
    return tests;
}
