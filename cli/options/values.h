/* Reads the value of each option that has one. */
#ifndef SPVCACHE_CLI_OPTIONS_VALUES_H
#define SPVCACHE_CLI_OPTIONS_VALUES_H

#include "cli/options/options.h"

/* Stores the value in `options`, or complains and returns false. */
typedef bool OptionReader(Options *options, const char *value);

OptionReader option_read_output;
OptionReader option_read_out_dir;
OptionReader option_read_passes;
OptionReader option_read_skip;
OptionReader option_read_spec;
OptionReader option_read_entry;
OptionReader option_read_app;
OptionReader option_read_older_than;
OptionReader option_read_hash;
OptionReader option_read_note;
OptionReader option_read_jobs;
OptionReader option_read_seed;
OptionReader option_read_watch;
OptionReader option_read_timeout;
OptionReader option_read_socket;
OptionReader option_read_cache_dir;
OptionReader option_read_max_size;
OptionReader option_read_workers;
OptionReader option_read_background_share;
OptionReader option_read_job_timeout;
OptionReader option_read_exit_when_idle;
OptionReader option_read_finders;
OptionReader option_read_target_function;
OptionReader option_read_step_limit;

#endif
