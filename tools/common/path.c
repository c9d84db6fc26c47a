/* Taking paths apart and putting them together. */
#include "tools/common/path.h"

#include "tools/common/alloc.h"

#include <stdlib.h>
#include <string.h>

bool path_is_standard_stream(const char *path)
{
    return strcmp(path, "-") == 0;
}

bool path_is_folder(const char *path)
{
    struct stat status;
    return !path_is_standard_stream(path) && stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool path_is_inside(const char *path, const char *folder)
{
    size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    return strncmp(path, folder, length) == 0 && path[length] == '/' && path[length + 1] != '\0';
}

bool path_same_file(const struct stat *first, const struct stat *second)
{
    return first->st_dev == second->st_dev && first->st_ino == second->st_ino;
}

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_name_on_any_system(const char *path)
{
    for (size_t length; path[length = strcspn(path, "/\\")] != '\0' && path[length + 1] != '\0';)
        path += length + 1;
    return path;
}

char *path_join(const char *folder, const char *name)
{
    return alloc_format("%s%s%s", folder, *path_name(folder) != '\0' ? "/" : "", name);
}

char *path_parent(const char *path)
{
    int length = (int)(path_name(path) - path);
    return alloc_format("%.*s", length > 1 ? length - 1 : length, path);
}

char *path_sibling(const char *path, const char *name)
{
    return alloc_format("%.*s%s", (int)(path_name(path) - path), path, name);
}

char *path_canonical(const char *path)
{
    /* Drop names from the end until what is left exists. */
    char *head = path[0] == '/' ? alloc_format("%s", path) : alloc_format("./%s", path);
    char *tail = alloc_format("%s", "");
    char *real = NULL;
    char *slash = NULL;
    while (!(real = realpath(*head != '\0' ? head : "/", NULL)) && (slash = strrchr(head, '/'))) {
        if (slash[1] != '\0') {
            char *longer = alloc_format("%s%s", slash, tail);
            free(tail);
            tail = longer;
        }
        *slash = '\0';
    }
    const char *base = real ? real : head;
    char *canonical = *tail != '\0' ? path_join(base, tail + 1) : alloc_format("%s", base);
    free(real);
    free(head);
    free(tail);
    return canonical;
}

glob_t path_glob(const char *folder, const char *pattern)
{
    char *literal = alloc_array(strlen(folder) + 1, 2);
    for (char *end = literal; *folder != '\0'; *end++ = *folder++)
        if (strchr("*?[\\", *folder))
            *end++ = '\\';
    char *whole = path_join(literal, pattern);
    glob_t found = {0};
    glob(whole, 0, NULL, &found);
    free(whole);
    free(literal);
    return found;
}
