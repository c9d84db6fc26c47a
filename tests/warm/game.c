/* The games that the tests warm, and what a launch of one finds in the cache. */
#include "clients/lib/stage.h"
#include "tests/warm/warm.h"

#include <string.h>

static const SpvcacheMapEntry natural = {2, 0, sizeof(uint32_t)};

TestBytes module_of(uint32_t number)
{
    TestBytes module =
        test_read_file(test_built(number % 2 ? "tests/warm-plain.spv" : "tests/warm-variants.spv"));
    memcpy(module.data + 2 * sizeof number, &number, sizeof number); /* the generator's word */
    return module;
}

uint64_t add_module(FozWriter *writer, uint32_t number)
{
    TestBytes module = module_of(number);
    return foz_write_module(writer, number, module.data, module.size);
}

uint64_t add_pipeline(FozWriter *writer, uint32_t module, uint32_t value)
{
    static const FozTag tags[] = {FOZ_COMPUTE, FOZ_GRAPHICS, FOZ_RAY_TRACING};
    const SpvcacheSpecialization values = {1, &natural, sizeof value, &value};
    return foz_write_pipeline(writer, tags[module % 3], (uint64_t)module << 32 | value,
                              &(FozStage){module, "main", STAGE_COMPUTE, &values}, 1);
}

void write_game(const char *path, GamePart part, uint32_t first, uint32_t last)
{
    FozWriter writer =
        test_file_exists(path) ? foz_writer_append(path) : foz_writer_open(path, FOZ_VERSION);
    for (uint32_t number = first; number <= last; number++) {
        for (uint32_t value = 0; value < 2 && part & GAME_PIPELINES; value++)
            add_pipeline(&writer, number, value);
        if (part & GAME_MODULES)
            add_module(&writer, number);
    }
    foz_writer_close(&writer);
}

bool stage_is_cached(uint32_t module, const char *entry, const SpvcacheSpecialization *values)
{
    SpvcacheClient *client =
        spvcache_open(&(SpvcacheConfig){sizeof(SpvcacheConfig), .timeout_ms = 60000});
    TestBytes code = module_of(module);
    ck_assert(stage_can_gain(code.data, code.size));
    SpvcacheRequest request = stage_request(code.data, code.size, entry, STAGE_COMPUTE, values);
    SpvcacheResult result = {.struct_size = sizeof result};
    ck_assert_msg(spvcache_get(client, &request, &result) == SPVCACHE_OPTIMIZED, "%s",
                  result.reason);
    spvcache_release(&result);
    spvcache_close(client);
    return result.flags == SPVCACHE_HIT;
}

void write_module(uint32_t number)
{
    TestBytes module = module_of(number);
    test_write_file(test_format("%u.spv", number), module.data, module.size);
}

int count_misses_of_game(uint32_t first, uint32_t last)
{
    int misses = 0;
    for (uint32_t number = first; number <= last; number++)
        for (uint32_t value = 0; value < 2; value++)
            misses += !stage_is_cached(
                number, "main", &(SpvcacheSpecialization){1, &natural, sizeof value, &value});
    return misses;
}

long summary(TestRun run, const char *key)
{
    const char *line = strstr(run.out.data, "{\"event\": \"summary\"");
    ck_assert_msg(line, "no summary in: %.2000s", run.out.data);
    return number_in_json(line, key);
}

long count_requests(void)
{
    return statistic("hits") + statistic("misses") + statistic("unknown_tickets");
}
