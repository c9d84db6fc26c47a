/* Collects findings. Their strings are freed together, which keeps the checks short. */
#include "tools/doctor/checkup.h"

#include "base/alloc.h"
#include "base/path.h"
#include "base/text.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>

char *checkup_keep(Checkup *checkup, char *text)
{
    checkup->kept = alloc_room(checkup->kept, checkup->kept_count, sizeof *checkup->kept);
    checkup->kept[checkup->kept_count++] = text;
    return text;
}

char *checkup_format(Checkup *checkup, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = checkup_keep(checkup, alloc_vformat(format, arguments));
    va_end(arguments);
    return text;
}

const char *checkup_quote(Checkup *checkup, const char *word)
{
    return checkup_keep(checkup, text_quote(word));
}

void checkup_add(Checkup *checkup, Severity severity, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = checkup_keep(checkup, alloc_vformat(format, arguments));
    va_end(arguments);
    checkup->findings = alloc_room(checkup->findings, checkup->count, sizeof(Finding));
    checkup->findings[checkup->count++] = (Finding){checkup->check, severity, message, ""};
}

void checkup_fix(Checkup *checkup, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *fix = checkup_keep(checkup, alloc_vformat(format, arguments));
    va_end(arguments);
    checkup->findings[checkup->count - 1].fix = fix;
}

const char **checkup_glob(Checkup *checkup, const char *folder, const char *pattern)
{
    char *literal = checkup_keep(checkup, alloc_array(strlen(folder) + 1, 2));
    for (char *end = literal; *folder; *end++ = *folder++)
        if (strchr("*?[\\", *folder))
            *end++ = '\\';
    glob_t found = {0};
    glob(checkup_format(checkup, "%s/%s", literal, pattern), 0, NULL, &found);
    const char **paths = alloc_array(found.gl_pathc + 1, sizeof *paths);
    for (size_t i = 0; i < found.gl_pathc; i++)
        paths[i] = checkup_format(checkup, "%s", found.gl_pathv[i]);
    globfree(&found);
    return paths;
}

const char *checkup_nearest(Checkup *checkup, const char *path)
{
    struct stat status;
    while (lstat(path, &status) != 0 && strcmp(path, "/") != 0)
        path = checkup_keep(checkup, path_parent(path));
    return path;
}

void checkup_release(Checkup *checkup)
{
    for (size_t i = 0; i < checkup->kept_count; i++)
        free(checkup->kept[i]);
    free(checkup->kept);
    free(checkup->findings);
}
