/* What the Vulkan layer saves and costs a program. Check's runner gives it a scratch folder. */
#include "bench/layer/measures.h"
#include "bench/layer/programs.h"
#include "bench/support/bench.h"

enum { TIMEOUT_SECONDS = 900 };

static const char *ubershader_folder;
static InputSets all;

static Program join(const char *name, const Program *parts, size_t count)
{
    size_t room = 0;
    for (size_t i = 0; i < count; i++)
        room += parts[i].count;
    Program whole = program_create(name, room);
    for (const Program *part = parts; part < parts + count; part++)
        for (size_t i = 0; i < part->count; i++)
            whole.recipes[whole.count++] = part->recipes[i];
    return whole;
}

START_TEST(heavy_shaders)
{
    Program programs[] = {program_of_large(all.sets[SET_LARGE]),
                          program_of_ubershader(ubershader_folder),
                          program_of_specialized(all.sets[SET_PACKAGED])};
    measure_heavy_shaders(programs, TEST_COUNT(programs));
    measure_second_launch(&programs[TEST_COUNT(programs) - 1]);
}
END_TEST

START_TEST(small_shaders)
{
    size_t count = all.count - SET_PACKAGED;
    Program *programs = test_alloc(count * sizeof *programs);
    for (size_t i = 0; i < count; i++)
        programs[i] = program_of_optimized(all.sets[SET_PACKAGED + i]);
    measure_small_shaders(programs, count);
    Program whole = join("the small shaders", programs, count);
    measure_second_launch(&whole);
}
END_TEST

static TCase *bench_case(const char *name, const TTest *test)
{
    TCase *tcase = tcase_create(name);
    tcase_set_timeout(tcase, TIMEOUT_SECONDS);
    tcase_add_test(tcase, test);
    return tcase;
}

int main(int argc, char **argv)
{
    if (argc != 6 && argc != 7)
        bench_fail("usage: %s AMD_DRIVER PEER_LIBRARY UBERSHADER LARGE PACKAGED [CORPUS]", argv[0]);
    launch_choose_driver(argv[1]);
    peer_load(argv[2]);
    ubershader_folder = argv[3];
    all = input_sets_read(argv + 4);
    return test_main("layer benchmark", TEST_CASES(bench_case("heavy", heavy_shaders),
                                                   bench_case("small", small_shaders)));
}
