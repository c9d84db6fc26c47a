/* What the command lines of SPIRV-Tools have in common. */
#ifndef SPVCACHE_CLI_DROPIN_FLAGS_H
#define SPVCACHE_CLI_DROPIN_FLAGS_H

#include "base/flag.h"

/* What a command line asks for. */
typedef enum Action { ACTION_WORK, ACTION_HELP, ACTION_VERSION } Action;

Action flag_action(const char *argument);

/* Reads the decimal value of `argument`. Complains and returns false. */
bool flag_read_number(const char *argument, const char *value, uint32_t least, uint32_t *number);

/* Takes the path that follows -o, which may be NULL. Complains and returns false. */
bool flag_read_output(const char **output, const char *path);

/* Whether it is one of the flags that make the validator allow more. */
bool flag_relaxes_validation(const char *argument);

#endif
