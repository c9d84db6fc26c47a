/* Reading and editing variables that hold paths. */
#include "tools/common/variables.h"

#include "tools/common/alloc.h"
#include "tools/common/path.h"
#include "tools/common/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

const char *variables_get(const char *name, const char *otherwise)
{
    const char *value = getenv(name);
    return value && *value != '\0' ? value : otherwise;
}

static bool is_assignment(const char *word)
{
    const char *end = word;
    while (isalnum((unsigned char)*end) || *end == '_')
        end++;
    return *end == '=' && end > word && !isdigit((unsigned char)*word);
}

char *const *variables_assign(char *const *words)
{
    for (; *words && is_assignment(*words); words++)
        putenv(*words);
    return words;
}

const char *variables_anchor(const char *name)
{
    const char *path = variables_get(name, NULL);
    if (!path || *path == '/')
        return path;
    char *absolute = path_canonical(path);
    setenv(name, absolute, 1);
    free(absolute);
    return getenv(name);
}

bool variables_lists_folder(const char *list, const char *folder)
{
    char *wanted = path_canonical(folder);
    char *entries = alloc_format("%s", list);
    char *rest = entries;
    bool found = false;
    for (const char *entry = NULL; !found && (entry = strsep(&rest, ":"));) {
        char *listed = *entry == '/' ? path_canonical(entry) : NULL;
        found = listed && strcmp(listed, wanted) == 0;
        free(listed);
    }
    free(entries);
    free(wanted);
    return found;
}

void variables_add_folder(const char *name, const char *otherwise, const char *folder, ListEnd end)
{
    if (strchr(folder, ':')) {
        text_complain("warning: %s cannot hold '%s', because of the colon", name, folder);
        return;
    }
    const char *list = variables_get(name, otherwise);
    if (variables_lists_folder(list, folder))
        return;
    const char *colon = *list != '\0' ? ":" : "";
    char *longer = end == LIST_FRONT ? alloc_format("%s%s%s", folder, colon, list)
                                     : alloc_format("%s%s%s", list, colon, folder);
    setenv(name, longer, 1);
    free(longer);
}
