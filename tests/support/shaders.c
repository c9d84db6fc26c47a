/* Making and judging SPIR-V with glslang and the SPIRV-Tools programs. */
#include "tests/support/support.h"

#include <byteswap.h>
#include <limits.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { SPIRV_MAGIC = 0x07230203 };

static const char *or_default(const char *environment)
{
    return environment ? environment : "vulkan1.3";
}

void test_use_newer_tools(void)
{
    char folder[PATH_MAX];
    ck_assert_msg(realpath("build/newer-tools", folder), "run `make newer-tools` first");
    setenv("PATH", test_format("%s/bin:%s", folder, getenv("PATH")), 1);
    setenv("VK_DRIVER_FILES", test_format("%s/lavapipe.json", folder), 1);
}

TestBytes test_compile_glsl_file(const char *path, const char *environment)
{
    return test_glslang(path, TEST_ARGS("--target-env", or_default(environment)));
}

TestBytes test_compile_glsl(const char *source, const char *stage, const char *environment)
{
    const char *path = test_temp_path(test_format("shader.%s", stage));
    test_write_text(path, source);
    return test_compile_glsl_file(path, environment);
}

TestBytes test_assemble(const char *text, const char *environment)
{
    const char *path = test_temp_path("shader.spvasm");
    test_write_text(path, text);
    return test_run_ok(TEST_ARGS("spirv-as", "--preserve-numeric-ids", "--target-env",
                                 or_default(environment), "-o", "-", path))
        .out;
}

const char *test_disassemble(const void *code, size_t size)
{
    TestRun run = test_run_with_input(TEST_ARGS("spirv-dis", "--no-color", "-"), code, size);
    ck_assert_msg(run.status == 0, "spirv-dis: %.2000s", run.err.data);
    return run.out.data;
}

const char *test_spirv_environment(const void *code, size_t size)
{
    static const char *const by_minor_version[] = {
        "vulkan1.0", "vulkan1.1", "vulkan1.1", "vulkan1.1", "vulkan1.1spv1.4", "vulkan1.2",
    };
    uint32_t header[2];
    if (size < sizeof header)
        return or_default(NULL);
    memcpy(header, code, sizeof header);
    uint32_t version = header[0] == SPIRV_MAGIC ? header[1] : bswap_32(header[1]);
    int minor = (uint8_t)(version >> 8);
    return minor < TEST_COUNT(by_minor_version) ? by_minor_version[minor] : or_default(NULL);
}

const char *test_spirv_error(const void *code, size_t size)
{
    const char *environment = test_spirv_environment(code, size);
    TestRun run =
        test_run_with_input(TEST_ARGS("spirv-val", "--target-env", environment, "-"), code, size);
    return run.status == 0 ? NULL : run.err.data;
}

void test_assert_valid_spirv(const void *code, size_t size)
{
    const char *error = test_spirv_error(code, size);
    ck_assert_msg(!error, "spirv-val: %.2000s", error);
}
