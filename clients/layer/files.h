/* Writing files from inside a host, which a failure must never disturb. */
#ifndef SPVCACHE_LAYER_FILES_H
#define SPVCACHE_LAYER_FILES_H

#include <stddef.h>
#include <sys/types.h>

/* An absolute path to be freed, since the host may change its directory. NULL for NULL or "". */
char *files_absolute(const char *path);

/* For one use: a host may close descriptors that it does not know. Never blocks. */
int files_open(const char *path, int flags, mode_t mode);

/* file_write that raises no signal. */
int files_write(int fd, const void *data, size_t size);

#endif
