/* The search of PATH, and a look at a program's first line. */
#include "tools/common/executable.h"

#include "tools/common/alloc.h"
#include "tools/common/path.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { HEAD_SIZE = 256 };

/* NULL if there is none. */
static const char *problem_with(const char *path)
{
    if (access(path, F_OK) != 0)
        return errno == ENOENT ? "not found" : strerror(errno);
    if (path_is_folder(path))
        return "it is a folder";
    return access(path, X_OK) == 0 ? NULL : "it is not executable";
}

char *executable_find(const char *name, const char **problem)
{
    if (strchr(name, '/') || *name == '\0') {
        *problem = problem_with(name);
        return *problem ? NULL : alloc_format("%s", name);
    }
    *problem = access(name, F_OK) == 0 ? "not found on PATH; put ./ before a file in this folder"
                                       : "not found on PATH";
    const char *folders = getenv("PATH");
    for (const char *next = folders ? folders : "/usr/bin:/bin";; next++) {
        int length = (int)strcspn(next, ":");
        char *path = alloc_format("%.*s%s/%s", length, next, length > 0 ? "" : ".", name);
        const char *found = problem_with(path);
        if (!found)
            return path;
        if (access(path, F_OK) == 0)
            *problem = found;
        free(path);
        next += length;
        if (*next == '\0')
            return NULL;
    }
}

/* Cuts it to fit. False if the file is unreadable or that line holds a zero byte. */
static bool read_first_line(const char *path, char line[HEAD_SIZE])
{
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    size_t size = fread(line, 1, HEAD_SIZE - 1, file);
    fclose(file);
    line[size] = '\0';
    size_t length = strcspn(line, "\n");
    bool is_text = length == size || line[length] == '\n';
    line[length] = '\0';
    return is_text;
}

bool executable_is_text(const char *path)
{
    char line[HEAD_SIZE];
    return read_first_line(path, line);
}

char *executable_explain(const char *path, int error)
{
    char line[HEAD_SIZE];
    bool may_be_interpreter = error == ENOENT || error == EACCES || error == ENOTDIR;
    if (may_be_interpreter && !problem_with(path) && read_first_line(path, line) &&
        strncmp(line, "#!", 2) == 0)
        return alloc_format("bad interpreter '%s': %s", line + 2, strerror(error));
    return alloc_format("%s", strerror(error));
}
