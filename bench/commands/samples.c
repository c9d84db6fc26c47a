/* Chooses and writes the inputs. */
#include "bench/commands/commands.h"
#include "tests/support/foz_writer.h"

#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan_core.h>

enum { TYPICAL_BYTES = 2500, MOST_SMALL_BYTES = 16 << 10, FOLDER_MODULES = 1000, FEW_MODULES = 20 };
enum { GENERATOR_OFFSET = 8, FOZ_VERSION = 6 };

static long distance(const char *path)
{
    return labs((long)test_read_file(path).size - TYPICAL_BYTES);
}

static const char *most_typical(TestPaths modules)
{
    const char *nearest = modules.paths[0];
    for (size_t i = 1; i < modules.count; i++)
        if (distance(modules.paths[i]) < distance(nearest))
            nearest = modules.paths[i];
    return nearest;
}

static TestPaths small_modules(const char *corpus)
{
    TestPaths all = test_find_files(corpus, ".spv");
    TestPaths small = {.paths = all.paths};
    for (size_t i = 0; i < all.count; i++)
        if (test_read_file(all.paths[i]).size <= MOST_SMALL_BYTES)
            small.paths[small.count++] = all.paths[i];
    if (small.count == 0)
        bench_fail("no small module under %s", corpus);
    return small;
}

/* Each copy is another module to a cache. */
static TestBytes numbered(TestBytes code, uint32_t serial)
{
    memcpy(code.data + GENERATOR_OFFSET, &serial, sizeof serial);
    return code;
}

static Sample folder_of(Size size, TestPaths modules, unsigned count)
{
    const char *folder = test_temp_dir();
    for (unsigned i = 0; i < count; i++) {
        TestBytes code = numbered(test_read_file(modules.paths[i * modules.count / count]), i);
        test_write_file(test_format("%s/%u.spv", folder, i), code.data, code.size);
    }
    return (Sample){size, test_format("%u files", count), folder, count};
}

static Sample file_of(Size size, const char *path)
{
    return (Sample){size, test_format("%.1f KB", (double)test_read_file(path).size / 1e3), path, 1};
}

void samples_make(const char *corpus, const char *large, Sample samples[SAMPLE_COUNT])
{
    TestPaths modules = small_modules(corpus);
    const char *typical = most_typical(modules);
    samples[0] = file_of(SMALL, typical);
    samples[1] = file_of(LARGE, large);
    samples[2] = folder_of(FEW, (TestPaths){&typical, 1}, FEW_MODULES);
    samples[3] = folder_of(FOLDER, modules, FOLDER_MODULES);
}

const char *samples_archive(unsigned pipelines)
{
    TestBytes code = test_compile_glsl("#version 450\n"
                                       "layout(binding = 0) buffer B { float v[]; };\n"
                                       "void main() { v[gl_GlobalInvocationID.x] *= v[0]; }\n",
                                       "comp", "vulkan1.0");
    const char *path = test_temp_path("game.foz");
    FozWriter writer = foz_writer_open(path, FOZ_VERSION);
    foz_write_usual_objects(&writer);
    for (unsigned i = 1; i <= pipelines; i++) {
        foz_write_module(&writer, i, numbered(code, i).data, code.size);
        foz_write_pipeline(&writer, FOZ_COMPUTE, i,
                           &(FozStage){i, "main", VK_SHADER_STAGE_COMPUTE_BIT, NULL}, 1);
    }
    foz_writer_close(&writer);
    return path;
}
