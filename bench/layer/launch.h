/* A launch: a new process that opens the driver and makes a program's pipelines when told to. */
#ifndef SPVCACHE_BENCH_LAYER_LAUNCH_H
#define SPVCACHE_BENCH_LAYER_LAUNCH_H

#include "bench/driver/radv.h"

/* Neighbours with the very same `code.words` share one VkShaderModule. */
typedef struct Program {
    const char *name;
    const Recipe **recipes;
    size_t count;
} Program;

typedef struct Setting {
    const char *socket;       /* the daemon's; NULL leaves the layer off */
    const char *driver_cache; /* a folder; NULL turns that cache off */
    const char *tally;        /* a file for the layer to write, or NULL */
} Setting;

typedef struct Launch {
    pid_t pid;
    int channel;
} Launch;

void launch_choose_driver(const char *manifest); /* for all that follow */

/* Returns once the device is open. */
Launch launch_start(const Program *program, Setting setting);

/*
 * Makes the pipelines from `first` to before `end`, and returns the seconds spent in creating them
 * and their modules. Negative, with the launch over, if the driver refused one or crashed.
 */
double launch_make(Launch launch, size_t first, size_t end);
void launch_finish(Launch launch);

/*
 * Launches the whole program once for each setting, and gives the seconds of each. The launches
 * take turns of `turn` pipelines, so that all meet the machine's changes of speed alike.
 */
enum { LAUNCH_MAX_SETTINGS = 3 };
void launch_in_turns(const Program *program, const Setting *settings, size_t count, size_t turn,
                     double *seconds);
double launch_alone(const Program *program, Setting setting);

#endif
