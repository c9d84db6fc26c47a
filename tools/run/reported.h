/* A launch with a report at its end, for which this process stays as the program's parent. */
#ifndef SPVCACHE_TOOLS_RUN_REPORTED_H
#define SPVCACHE_TOOLS_RUN_REPORTED_H

#include "tools/launches/recording.h"

#include <stdbool.h>

/* Reports to standard error, since standard output is the program's, and exits as that did. */
_Noreturn void reported_run(char *const *program, const Recording *recording, bool json);

#endif
