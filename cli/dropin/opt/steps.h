/* Does to a module what the command line says, in its order. */
#ifndef SPVCACHE_CLI_DROPIN_OPT_STEPS_H
#define SPVCACHE_CLI_DROPIN_OPT_STEPS_H

#include "cli/dropin/opt/command_line.h"

/* Replaces `module` by the result. Complains, with the module's name, and returns false. */
bool steps_run(const CommandLine *line, Input *module, const char *name);

#endif
