/* Writing results. Functions that return an int give 0 or an errno value. */
#ifndef SPVCACHE_TOOLS_COMMON_OUTPUT_H
#define SPVCACHE_TOOLS_COMMON_OUTPUT_H

#include "base/file.h"

#include <stdbool.h>
#include <stddef.h>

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

/* output_write for a path that output_is_stream. Safe in a signal handler. */
int output_write_stream(const char *path, const void *bytes, size_t size);

/* output_write, which complains and returns false if it fails. */
bool output_save(const char *path, const void *bytes, size_t size);

/*
 * output_write for a path that starts with `folder`, which is "" for the current one. Makes the
 * folders on the way, and follows no link out of `folder`. Returns NULL, or a message for the
 * caller to free.
 */
char *output_write_under(const char *folder, const char *path, const void *bytes, size_t size);

/* output_write_under, which complains and returns false if it fails. */
bool output_save_under(const char *folder, const char *path, const void *bytes, size_t size);

/* A file that is written bit by bit, by the rules of output_write, but for its user alone. */
typedef struct Output {
    int fd;
    bool is_standard;
    char *target; /* NULL unless a file is being replaced, by way of the draft */
    FileDraft draft;
} Output;

/*
 * For one long output in a run: a signal ends the program at once, and the unfinished file goes.
 * After a success, write to `fd` and call output_end. With `keep` that waits for the disk; without,
 * it leaves the old file in place.
 */
int output_begin(Output *output, const char *path);
int output_end(Output *output, bool keep);

/* Whether output_write could work, found without touching what is at `path`. */
int output_probe(const char *path);

/* The cheap way, for a new file that nobody reads yet. */
int output_create(const char *path, const void *bytes, size_t size);

#endif
