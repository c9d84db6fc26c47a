/* Writing results. Functions that return an int give 0 or an errno value. */
#ifndef SPVCACHE_CLI_COMMON_OUTPUT_H
#define SPVCACHE_CLI_COMMON_OUTPUT_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/uio.h>

/* True for the name that a file has while it is being written. */
bool output_is_temporary(const char *name);

/* True for "-" and for links, such as /dev/stdout, to where standard output goes. */
bool output_is_standard(const char *path);

/* True where a second write would not replace the first: standard output, a pipe or a device. */
bool output_is_stream(const char *path);

/* Like `mkdir -p`. */
int output_make_folder(const char *path);

/*
 * A regular file is replaced whole or not at all, and keeps its permissions, its owner if that is
 * allowed, and the symbolic links to it. Devices and pipes are written to as they are. Safe from
 * several threads.
 */
int output_write(const char *path, const void *bytes, size_t size);
int output_write_parts(const char *path, const struct iovec *parts, size_t count);

/* Whether output_write could work, found without touching what is at `path`. */
int output_probe(const char *path);

/* The cheap way, for a new file that nobody reads yet. */
int output_create(const char *path, const void *bytes, size_t size);

#endif
