/* Writing files from inside a host, which a failure must never disturb. */
#ifndef SPVCACHE_LAYER_FILES_H
#define SPVCACHE_LAYER_FILES_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

/* An absolute path to be freed, since the host may change its directory. NULL for NULL or "". */
char *files_absolute(const char *path);

void files_make_folders(char *path, mode_t mode);

/* For one use: a host may close descriptors that it does not know. Never blocks. */
int files_open(const char *path, int flags, mode_t mode);

/* True if all was written. Raises no signal. */
bool files_write(int fd, const void *data, size_t size);
bool files_write_path(const char *path, int flags, const void *data, size_t size);

#endif
