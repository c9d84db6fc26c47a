/* glslang takes a tenth of a second to start and far less for a case, so one process does most. */
#include "tests/passes/passes.h"
#include "tests/support/generator/compile.h"

#include <string.h>

/* STAGE_COUNT for any other kind of file. */
static Stage stage_of(const char *path)
{
    Stage stage = 0;
    while (stage < STAGE_COUNT &&
           strcmp(strrchr(path, '.'), strrchr(stage_file_name(stage), '.')) != 0)
        stage++;
    return stage;
}

/* The minor version of SPIR-V that glslang writes for it, or -1. */
static int version_for(const char *environment)
{
    static const int minors[] = {0, 3, 5, 6};
    for (int i = 0; i < TEST_COUNT(minors); i++)
        if (strcmp(environment, test_format("vulkan1.%d", i)) == 0)
            return minors[i];
    return -1;
}

static void compile_here(const char *path, const char *const *flags, const char *output)
{
    TestBytes code = {0};
    const char *error = compile_stage(test_read_file(path).data, stage_of(path),
                                      version_for(flags[1]), false, &code);
    ck_assert_msg(!error, "%s: %s", path, error);
    test_write_file(output, code.data, code.size);
}

void case_precompile(const Case *test)
{
    const char *environment = case_environment(test);
    if (stage_of(test->path) < STAGE_COUNT && version_for(environment) >= 0 &&
        !case_has(test, "glslang"))
        test_glslang_with(compile_here, test->path, TEST_ARGS("--target-env", environment));
}
