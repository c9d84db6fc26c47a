/*
 * Compiles GLSL. glslang takes longer to start than most tests take to run, so its outputs are kept
 * for other tests, other suites and the other build.
 */
#include "tests/support/support.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

enum { MAX_ARGUMENTS = 16 };

static const char compiler[] = "glslangValidator";
static char *kept_in;

void test_keep_shaders(const char *folder)
{
    (void)mkdir(folder, 0777);
    kept_in = access(folder, W_OK) == 0 ? realpath(folder, NULL) : NULL;
}

static void run_program(const char *path, const char *const *flags, const char *output)
{
    const char *argv[MAX_ARGUMENTS] = {compiler, "-V", "-o", output, path};
    int count = 0;
    while (argv[count])
        count++;
    for (; *flags; flags++) {
        ck_assert_int_lt(count + 1, MAX_ARGUMENTS);
        argv[count++] = *flags;
    }
    test_run_ok(argv);
}

/* Of the source's path only the last part counts, since most lie in temporary folders. */
static const char *kept_path(const char *path, const char *const *flags)
{
    struct stat program;
    ck_assert_int_eq(stat(test_require_tool(compiler), &program), 0);
    const char *key = test_format("%jd %jd %s", (intmax_t)program.st_mtime,
                                  (intmax_t)program.st_size, basename(path));
    for (; *flags; flags++)
        key = test_format("%s %s", key, *flags);
    TestBytes source = test_read_file(path);
    uint64_t hash = XXH64(source.data, source.size, XXH64(key, strlen(key), 0));
    return test_format("%s/%016" PRIx64, kept_in, hash);
}

TestBytes test_glslang(const char *path, const char *const *flags)
{
    return test_glslang_with(run_program, path, flags);
}

TestBytes test_glslang_with(TestCompiler *compile, const char *path, const char *const *flags)
{
    const char *module = kept_in ? kept_path(path, flags) : test_temp_path("shader.spv");
    if (!test_file_exists(module)) {
        /* A suite that runs beside this one must not see half a module. */
        const char *partial = test_format("%s.%d", module, gettid());
        compile(path, flags, partial);
        ck_assert_msg(rename(partial, module) == 0, "cannot make %s: %s", module, strerror(errno));
    }
    return test_read_file(module);
}
