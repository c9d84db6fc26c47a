/* The library gives the same bytes and messages on every system. */
#include "tests/ports/ports.h"
#include "tests/support/pass_case/case.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SECONDS = 1200 };

typedef struct Jobs {
    FILE *file;
    const char **names;
    size_t count;
} Jobs;

static void add_job(Jobs *jobs, const char *name, TestBytes module, const char *flags)
{
    fprintf(jobs->file, "%zu\t%s\n", module.size, flags);
    fwrite(module.data, 1, module.size, jobs->file);
    jobs->names = reallocarray(jobs->names, jobs->count + 1, sizeof *jobs->names);
    ck_assert_ptr_nonnull(jobs->names);
    jobs->names[jobs->count++] = test_format("%s with %s", name, flags);
}

static void add_folder(Jobs *jobs, const char *folder, const char *const *lines)
{
    TestPaths modules = test_find_files(folder, ".spv");
    ck_assert_uint_gt(modules.count, 0);
    for (size_t i = 0; i < modules.count; i++) {
        TestBytes module = test_read_file(modules.paths[i]);
        for (const char *const *flags = lines; *flags; flags++)
            add_job(jobs, modules.paths[i], module, *flags);
    }
}

/* Each with its own passes, with the default ones, and with a word changed, which may longjmp. */
static void add_pass_cases(Jobs *jobs, bool of_features)
{
    TestPaths files = test_find_files(CASES_FOLDER, "");
    for (size_t i = 0; i < files.count; i++) {
        if (test_contains(files.paths[i], "/features/") != of_features)
            continue;
        Case test = case_read(files.paths[i]);
        TestBytes module = case_build(&test);
        char *flags = test_format("--skip-validation");
        const char *folder = test.path + sizeof CASES_FOLDER;
        folder = test_format("%.*s", (int)strcspn(folder, "/"), folder);
        const char *usual = of_features ? "default" : folder;
        char *passes = test_format("%s", case_value(&test, "passes", usual));
        for (char *pass = NULL; (pass = strsep(&passes, ",")) && *pass;)
            flags = test_format("%s\t--%s", flags, strcmp(pass, "default") == 0 ? "O" : pass);
        add_job(jobs, test.path, module, flags);
        add_job(jobs, test.path, module, "--freeze-spec-const\t-O");
        ((uint32_t *)module.data)[module.size / 8] += 1000;
        add_job(jobs, test.path, module, "-O");
    }
}

static void add_literals(Jobs *jobs)
{
    static const char *const values[] = {"3:0.1 4:0.1 5:0.1",
                                         "3:1e-45 4:4.9e-324",
                                         "3:16777217.0000000001 4:9007199254740993",
                                         "3:0x1.8p1 4:-0x1p-1074 5:0x1p-24",
                                         "3:1e39",
                                         "4:1e-400",
                                         "7:18446744073709551615 6:-128 2:4294967295"};
    TestBytes module = test_read_file(test_built("tests/variants.spv"));
    for (int i = 0; i < TEST_COUNT(values); i++)
        add_job(jobs, "variants.spv", module,
                test_format("--set-spec-const-default-value=%s\t--print-all\t-O", values[i]));
}

/* Returns the length of the answer at the start. */
static size_t read_answer(const char *start, int *status)
{
    const char *line = strncmp(start, "status ", 7) == 0 ? start : strstr(start, "\nstatus ");
    ck_assert_ptr_nonnull(line);
    char *end = NULL;
    *status = (int)strtol(strchr(line, ' '), &end, 10);
    size_t size = strtoul(end, &end, 10);
    return (size_t)(end + 1 - start) + size;
}

static void compare(const Jobs *jobs, const char *wanted, const char *got)
{
    size_t optimized = 0, refused = 0, different = 0;
    for (size_t i = 0; i < jobs->count; i++) {
        int status = 0;
        size_t other_size = read_answer(got, &status);
        size_t size = read_answer(wanted, &status);
        optimized += status == 0;
        refused += status == 2;
        if (size != other_size || memcmp(wanted, got, size) != 0) {
            fprintf(stderr, "differs: %s\n", jobs->names[i]);
            different++;
        }
        wanted += size;
        got += other_size;
    }
    fprintf(stderr, "%zu jobs: %zu optimized, %zu refused\n", jobs->count, optimized, refused);
    ck_assert_uint_eq(different, 0);
    ck_assert(optimized > jobs->count / 2 && refused > 0);
}

START_TEST(both_libraries_give_this_machines_answers)
{
    const char *path = test_temp_path("jobs");
    Jobs jobs = {.file = fopen(path, "wb")};
    const char *const *lines = TEST_ARGS("-O", "-Os", "--freeze-spec-const\t-O\t--strip-debug");
    add_folder(&jobs, PACKAGED_CORPUS, lines);
    if (getenv("CORPUS"))
        add_folder(&jobs, getenv("CORPUS"), lines);
    add_folder(&jobs, test_built("tests/folding-modules"), TEST_ARGS("--ccp", "-O"));
    add_pass_cases(&jobs, false);
    test_use_newer_tools();
    add_pass_cases(&jobs, true);
    add_literals(&jobs);
    ck_assert_int_eq(fclose(jobs.file), 0);

    port_script("\"$BUILT/batch-static\" <$1 >$1.wanted\n"
                "for kind in static shared; do port batch-$kind odd <$1 >$1.$kind; done",
                TEST_ARGS(path));
    const char *wanted = test_read_file(test_format("%s.wanted", path)).data;
    compare(&jobs, wanted, test_read_file(test_format("%s.static", path)).data);
    compare(&jobs, wanted, test_read_file(test_format("%s.shared", path)).data);
    free(jobs.names);
}
END_TEST

TCase *same_bytes_case(void)
{
    TCase *tests = test_case("same_bytes");
    tcase_set_timeout(tests, SECONDS);
    tcase_add_test(tests, both_libraries_give_this_machines_answers);
    return tests;
}
