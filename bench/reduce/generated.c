/* Generates and compiles one random shader. */
#include "bench/reduce/generated.h"

#include "bench/support/bench.h"
#include "tests/support/generator/compile.h"

enum { SPIRV_MINOR = 3 };

TestBytes generated_shader(int seed)
{
    TestBytes code = {0};
    const char *source = shader_generate(&(Rng){seed}).source;
    const char *error = compile_shader(source, SPIRV_MINOR, false, &code);
    if (error)
        bench_fail("glslang refused seed %d: %s", seed, error);
    return code;
}
