/* This process's environment, which a launched program inherits. */
#ifndef SPVCACHE_TOOLS_COMMON_VARIABLES_H
#define SPVCACHE_TOOLS_COMMON_VARIABLES_H

#include <stdbool.h>

/* The value, or `otherwise` if the variable is unset or empty. */
const char *variables_get(const char *name, const char *otherwise);

/* Sets the NAME=VALUE words that lead a command, as a shell would, and returns the rest. */
char *const *variables_assign(char *const *words);

/* Makes a relative path absolute, for a program that changes folder. Returns it, or NULL. */
const char *variables_anchor(const char *name);

/* True if a list with colons has that folder, under any of its names. */
bool variables_lists_folder(const char *list, const char *folder);

typedef enum ListEnd { LIST_FRONT, LIST_BACK } ListEnd;

/*
 * Adds a folder to a list with colons, unless it is there. An unset list stands for `otherwise`.
 * Complains if the list cannot hold the name.
 */
void variables_add_folder(const char *name, const char *otherwise, const char *folder, ListEnd end);

#endif
