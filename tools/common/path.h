/* Questions about paths. The caller frees a returned `char *`. */
#ifndef SPVCACHE_TOOLS_COMMON_PATH_H
#define SPVCACHE_TOOLS_COMMON_PATH_H

#include <glob.h>
#include <stdbool.h>
#include <sys/stat.h>

/* True for "-". */
bool path_is_standard_stream(const char *path);

bool path_is_folder(const char *path);

/* True if `path` lies somewhere under `folder`. Both must be canonical. */
bool path_is_inside(const char *path, const char *folder);

bool path_same_file(const struct stat *first, const struct stat *second);

/* What follows the last slash. */
const char *path_name(const char *path);

/* The last part of a Unix or a Windows path. */
const char *path_name_on_any_system(const char *path);

char *path_join(const char *folder, const char *name);

/* The folder that holds an absolute path. */
char *path_parent(const char *path);

/* The path of `name` in the folder that holds `path`. */
char *path_sibling(const char *path, const char *name);

/* The absolute path without links or dots. Its last parts need not exist yet. */
char *path_canonical(const char *path);

/* The paths under a folder that match `pattern`, sorted. Needs globfree. */
glob_t path_glob(const char *folder, const char *pattern);

#endif
