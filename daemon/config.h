/* The daemon's settings, from its command line, the environment and the configuration file. */
#ifndef SPVCACHE_DAEMON_CONFIG_H
#define SPVCACHE_DAEMON_CONFIG_H

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct Config {
    char socket_path[PATH_MAX];
    char cache_dir[PATH_MAX];
    char state_dir[PATH_MAX]; /* may be empty */
    uint64_t max_size;
    bool keeps_higher_cap; /* these two as in StoreConfig */
    uint64_t configured_size;
    unsigned workers; /* in each pool */
    unsigned background_percent;
    uint64_t job_timeout_ms;
    uint64_t idle_exit_ms; /* 0: never */
    bool system;           /* serve every user */
} Config;

/* False if the program should end with `exit_status`, after printing help or what was wrong. */
bool config_parse(Config *config, int argc, char **argv, int *exit_status);

#endif
