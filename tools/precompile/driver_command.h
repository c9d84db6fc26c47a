/* The command that starts spvcache-replay as a game was started, with our layer and no other. */
#ifndef SPVCACHE_TOOLS_PRECOMPILE_DRIVER_COMMAND_H
#define SPVCACHE_TOOLS_PRECOMPILE_DRIVER_COMMAND_H

#include "tools/precompile/driver_setup.h"

typedef struct DriverCommand {
    char *obstacle; /* why there is no command, or NULL */
    char *program;  /* the file to run; arguments[0] may be the game's name */
    char **arguments;
    char **environment;
} DriverCommand;

/*
 * `replay` is worker_program(setup->bits), even if that is NULL. The child reaches the daemon that
 * the caller would. It may copy programs, so call it only when there is work, once for all
 * children.
 */
DriverCommand driver_command_make(const DriverSetup *setup, const char *replay);
void driver_command_free(DriverCommand *command);

#endif
