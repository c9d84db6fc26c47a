/* Whether the options and arguments of a command line make sense together. */
#ifndef SPVCACHE_CLI_OPTIONS_CHECKS_H
#define SPVCACHE_CLI_OPTIONS_CHECKS_H

#include "cli/options/options.h"

/* Complains and returns false if they do not. */
bool option_checks_pass(const Options *options, unsigned groups);

#endif
