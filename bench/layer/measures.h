/* The measurements, each of which prints its rows, and what they share. */
#ifndef SPVCACHE_BENCH_LAYER_MEASURES_H
#define SPVCACHE_BENCH_LAYER_MEASURES_H

#include "bench/layer/launch.h"
#include "clients/lib/spvcache.h"

/* first.c: the driver's cache is off. */

void measure_heavy_shaders(const Program *programs, size_t count);
void measure_small_shaders(const Program *programs, size_t count);

/* second.c: the driver's cache is on. */

void measure_second_launch(const Program *program);

/* service.c: a daemon for the layer, and the proof that the layer used it. */

typedef struct Service {
    pid_t daemon;
    Setting setting; /* with a tally, and the driver's cache off */
} Service;

typedef struct Tally {
    size_t requests, misses;
    double waited_seconds;
} Tally;

Service service_start(void); /* with an empty cache */
void service_stop(Service service);
SpvcacheClient *service_connect(const char *socket);

/*
 * The tally of the last launch. The benchmark ends unless every module and variant was asked for
 * and came back optimized: if `warm`, all from the cache, and otherwise not all.
 */
Tally service_check(Service service, const Program *program, bool warm);

/* For launches with no tally: ends the benchmark unless these are the daemon's totals, and every
 * job was optimized. */
void service_check_totals(Service service, size_t requests, size_t misses);

static inline bool has_two_stages(const Recipe *recipe)
{
    return recipe->plan.stage == VK_SHADER_STAGE_FRAGMENT_BIT;
}

#endif
