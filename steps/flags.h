/* Reads the flags of spirv-opt that say what to do with a module. None of them names a file. */
#ifndef SPVCACHE_STEPS_FLAGS_H
#define SPVCACHE_STEPS_FLAGS_H

#include "steps/steps.h"

/*
 * Takes the first of `count` arguments, and the second too if that is its value. Gives how many it
 * took, or 0 with an error that names the flag. The arguments must outlive `steps`.
 */
size_t steps_read_flag(Steps *steps, const char *const *arguments, size_t count, Message *error);

/* Takes the ENV of --target-env=ENV. */
bool steps_read_environment(Steps *steps, const char *name, Message *error);

#endif
