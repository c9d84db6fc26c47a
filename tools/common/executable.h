/* Finds a program as a shell would, and says why one does not start. */
#ifndef SPVCACHE_TOOLS_COMMON_EXECUTABLE_H
#define SPVCACHE_TOOLS_COMMON_EXECUTABLE_H

#include <stdbool.h>

/* The path to start, for the caller to free; or NULL, and `*problem` says why. */
char *executable_find(const char *name, const char **problem);

/* True for a file of text, which a shell would run as a script even without #!. */
bool executable_is_text(const char *path);

/* Why starting a path from executable_find gave this errno value. The caller frees it. */
char *executable_explain(const char *path, int error);

#endif
