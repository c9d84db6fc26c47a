#include "tools/flatpak/flatpak.h"

#include "base/file.h"
#include "base/text_file.h"
#include "tools/common/alloc.h"
#include "tools/common/own_files.h"
#include "tools/common/path.h"
#include "tools/common/text.h"
#include "tools/common/variables.h"

#include <cjson/cJSON.h>
#include <ctype.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

bool flatpak_is_application(const char *word)
{
    for (const char *each = word; *each != '\0'; each++)
        if (!isalnum((unsigned char)*each) && !strchr("._-/", *each))
            return false;
    return fnmatch("[A-Za-z_]*.?*.?*", word, FNM_PATHNAME | FNM_LEADING_DIR) == 0;
}

FlatpakCommand flatpak_parse(char *const *command)
{
    char *const *word = command;
    while (*word && strcmp(path_name(*word), "flatpak") != 0)
        word++;
    while (*word && *++word && **word == '-')
        continue;
    if (!*word || strcmp(*word, "run") != 0)
        return (FlatpakCommand){0};
    size_t options = (size_t)(++word - command);
    while (*word && (!flatpak_is_application(*word) || strcmp(word[-1], "--command") == 0))
        word++;
    return (FlatpakCommand){*word, options};
}

static bool escape_path(FILE *stream, const Character *character)
{
    return (character->code_point == ':' || character->code_point == '\\') &&
           text_write_bytes(stream, "\\%c", character);
}

void flatpak_show(WordList *options, const char *path, const char *mode)
{
    char *escaped = NULL;
    size_t size = 0;
    FILE *stream = alloc_checked(open_memstream(&escaped, &size));
    text_escape(stream, path, escape_path);
    fclose(stream);
    word_list_add(options, "--filesystem=%s:%s", escaped, mode);
    free(escaped);
}

static int write_manifest(const cJSON *manifest, const char *path)
{
    char *text = alloc_checked(cJSON_Print(manifest));
    int error = file_replace(AT_FDCWD, path, 0600, 0, &(struct iovec){text, strlen(text)}, 1);
    free(text);
    return error;
}

/* The library is named after its manifest, of which there is one for each word size. */
static int copy_layer(const char *manifest_path, const char *folder)
{
    enum { MOST_BYTES = 1 << 16 };
    const char *fault = NULL;
    char *text = text_file_read(manifest_path, MOST_BYTES, &fault);
    cJSON *manifest = cJSON_Parse(text);
    free(text);
    cJSON *item = cJSON_GetObjectItem(cJSON_GetObjectItem(manifest, "layer"), "library_path");
    const char *library = cJSON_GetStringValue(item);
    int error = EINVAL;
    if (library) {
        char *from =
            *library == '/' ? alloc_format("%s", library) : path_sibling(manifest_path, library);
        const char *name = path_name(manifest_path);
        char *new_manifest = path_join(folder, name);
        char *to = alloc_format("%s/lib%.*s.so", folder, (int)(strrchr(name, '.') - name), name);
        alloc_checked(cJSON_SetValuestring(item, to));
        if ((error = own_files_copy(from, to)) == 0)
            error = write_manifest(manifest, new_manifest);
        free(to);
        free(new_manifest);
        free(from);
    }
    cJSON_Delete(manifest);
    return error;
}

static int copy_layers(const char *folder)
{
    OwnFolders own = own_files_find();
    if (!own.data)
        return ENOENT;
    glob_t manifests = path_glob(own.data, LAYER_FOLDER "/VkLayer_spvcache*.json");
    int error = 0;
    for (size_t i = 0; error == 0 && i < manifests.gl_pathc; i++)
        error = copy_layer(manifests.gl_pathv[i], folder);
    globfree(&manifests);
    own_files_free(&own);
    return error;
}

char *flatpak_show_layer(WordList *options, const char *socket)
{
    char *folder = own_files_copy_path("flatpak");
    int error = copy_layers(folder);
    if (error != 0) {
        free(folder);
        errno = error;
        return NULL;
    }
    flatpak_show(options, folder, "ro");
    /* Its folder, since a daemon that starts again makes a new socket. */
    char *socket_folder = path_parent(socket);
    flatpak_show(options, socket_folder, "ro");
    free(socket_folder);
    return folder;
}

WordList flatpak_installations(void)
{
    WordList folders = {0};
    word_list_add(&folders, "%s", variables_get("FLATPAK_SYSTEM_DIR", "/var/lib/flatpak"));
    const char *chosen = variables_get("FLATPAK_USER_DIR", NULL);
    const char *data = variables_get("XDG_DATA_HOME", NULL);
    if (chosen)
        word_list_add(&folders, "%s", chosen);
    else if (data)
        word_list_add(&folders, "%s/flatpak", data);
    else
        word_list_add(&folders, "%s/.local/share/flatpak", variables_get("HOME", ""));
    return folders;
}
