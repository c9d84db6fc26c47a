/* Launches that find every pipeline in the driver's disk cache, and every shader in ours. */
#include "bench/layer/measures.h"
#include "bench/layer/programs.h"
#include "bench/support/bench.h"

#include <stdio.h>

enum { ROUNDS = 15, MOST_HITS_ADDED = 2 };
enum { WITHOUT, WITH, SIDES };

static double cache_files(Setting setting)
{
    return (double)test_find_files(setting.driver_cache, "").count;
}

/* The seconds that the library takes to fetch each pipeline's own module. */
static double time_hits(SpvcacheClient *client, const Program *program)
{
    double seconds = 0;
    for (size_t i = 0; i < program->count; i++) {
        const Words *code = &program->recipes[i]->code;
        SpvcacheRequest request = {.struct_size = sizeof request,
                                   .code = code->words,
                                   .size = code->count * sizeof *code->words};
        SpvcacheResult result = {.struct_size = sizeof result};
        double start = bench_now();
        spvcache_get(client, &request, &result);
        seconds += bench_now() - start;
        if (result.status != SPVCACHE_OPTIMIZED || !(result.flags & SPVCACHE_HIT))
            bench_fail("%s: a module was no hit: %s", program->name, result.reason);
        spvcache_release(&result);
    }
    return seconds;
}

static void measure_added_time(const Program *program, const Setting settings[SIDES])
{
    SpvcacheClient *client = service_connect(settings[WITH].socket);
    double added[ROUNDS], without[ROUNDS], hits[ROUNDS], scale = 1e6 / (double)program->count;
    for (int round = 0; round < ROUNDS; round++) {
        double seconds[SIDES];
        launch_in_turns(program, settings, SIDES, program->count, seconds);
        without[round] = seconds[WITHOUT] * scale;
        added[round] = (seconds[WITH] - seconds[WITHOUT]) * scale;
        hits[round] = time_hits(client, program) * scale;
    }
    spvcache_close(client);
    bench_print_row((BenchRow){
        test_format("added per pipeline of %s, against a hit", program->name), "us",
        bench_median(added, ROUNDS), bench_median(hits, ROUNDS), BENCH_AT_MOST, MOST_HITS_ADDED});
    printf("  %zu pipelines, of %.1f us each without the layer; quartiles of the added time: %.1f, "
           "%.1f us\n",
           program->count, bench_median(without, ROUNDS), bench_percentile(added, ROUNDS, 0.25),
           bench_percentile(added, ROUNDS, 0.75));
}

static void measure_by_stages(const Program *program, const Setting settings[SIDES])
{
    Program parts[] = {program_create("one stage", program->count),
                       program_create("two stages", program->count)};
    for (size_t i = 0; i < program->count; i++) {
        Program *part = &parts[has_two_stages(program->recipes[i])];
        part->recipes[part->count++] = program->recipes[i];
    }
    for (int i = 0; i < TEST_COUNT(parts); i++)
        if (parts[i].count > 0)
            measure_added_time(&parts[i], settings);
}

/* The driver adds a file to its cache for each pipeline that it compiles. */
static double count_compiles(const Program *program, Setting setting)
{
    double before = cache_files(setting);
    launch_alone(program, setting);
    return cache_files(setting) - before;
}

void measure_second_launch(const Program *program)
{
    bench_print_header(test_format("Second launch, the driver's cache on: %s", program->name));
    Service service = service_start();
    Setting settings[SIDES] = {[WITH] = service.setting};
    for (int side = WITHOUT; side < SIDES; side++) {
        settings[side].driver_cache = test_temp_dir();
        launch_alone(program, settings[side]);
    }
    service_check(service, program, false);
    double files = cache_files(settings[WITH]);
    launch_alone(program, settings[WITH]);
    service_check(service, program, true);

    /* Writing the tally would show in times this short, and any original sent would be compiled. */
    settings[WITH].tally = NULL;
    measure_by_stages(program, settings);
    bench_print_row((BenchRow){"recompiles, in all launches after the first", "",
                               cache_files(settings[WITH]) - files, 0, BENCH_UNDER_ABSOLUTE, 1});

    settings[WITH].driver_cache = settings[WITHOUT].driver_cache;
    double missed = count_compiles(program, settings[WITH]);
    if (missed == 0)
        bench_fail("the files of the driver's cache do not show what it compiles");
    bench_print_row((BenchRow){"recompiles, once, of a cache filled without us", "", missed, 0,
                               BENCH_UNDER_ABSOLUTE, BENCH_NO_TARGET});
    service_stop(service);
}
