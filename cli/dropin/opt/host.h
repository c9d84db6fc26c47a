/* What spvcache-opt needs of the system, beside input_read(). ports/windows/ has it for Windows. */
#ifndef SPVCACHE_CLI_DROPIN_OPT_HOST_H
#define SPVCACHE_CLI_DROPIN_OPT_HOST_H

#include <stdbool.h>
#include <stddef.h>

void host_prepare(void);

/* Replaces a file whole or not at all; "-" is standard output. Complains and returns false. */
bool host_save(const char *path, const void *bytes, size_t size);

/* Complains and returns false if anything written to standard output was lost. */
bool host_finish(void);

#endif
