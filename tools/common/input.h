/* Recognizing and reading modules in files. */
#ifndef SPVCACHE_TOOLS_COMMON_INPUT_H
#define SPVCACHE_TOOLS_COMMON_INPUT_H

#include <stdbool.h>
#include <stddef.h>

typedef struct Input {
    char *bytes; /* the caller frees it, also after a failure */
    size_t size;
} Input;

/* True for .spv and .spirv in any letter case. */
bool input_has_module_name(const char *path);

/* True if the file starts with SPIR-V's magic number, in either byte order. */
bool input_has_magic(const char *path);

/* True if it has that number and is a header or more of whole words. */
bool input_is_module(const Input *input);

/* Reads a file, a pipe or "-". Returns NULL, or a message for the caller to free. */
char *input_read(const char *path, Input *input);

/* The same, for what open() has just returned. */
char *input_read_opened(int fd, Input *input);

Input input_copy(const void *bytes, size_t size);

#endif
