/* A name is the user's or a stranger's text, so only its hash goes into a path. */
#include "tools/recordings/folder.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/text_file.h"
#include "settings/settings.h"
#include "tools/common/alloc.h"
#include "tools/common/path.h"

#include <cjson/cJSON.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LABEL_FILE "game.json"

enum { MOST_LABEL_BYTES = 64 << 10 };

static const char *const prefixes[] = {
    [RECORDING_LOCAL] = "local", [RECORDING_IMPORTED] = "imported"};

static bool find_root(char root[PATH_MAX])
{
    settings_place_under(root, "XDG_STATE_HOME", "/spvcache/recordings",
                         "/.local/state/spvcache/recordings");
    return *root != '\0';
}

/* Steam's name for a game changes with the language, so its id alone counts. */
char *recording_folder_path(const Game *game, RecordingOrigin origin)
{
    char root[PATH_MAX];
    if (!find_root(root))
        return NULL;
    /* A Steam game has a program only in Flatpak, where its driver and cache are others. */
    bool is_in_flatpak = origin == RECORDING_LOCAL && *game->program != '\0';
    if (game->steam_id != 0)
        return alloc_format("%s/%s-steam-%" PRIu32 "%s", root, prefixes[origin], game->steam_id,
                            is_in_flatpak ? "-flatpak" : "");
    uint64_t hash = hash_bytes(0, game->name, strlen(game->name));
    if (origin == RECORDING_LOCAL)
        hash = hash_bytes(hash, game->program, strlen(game->program));
    return alloc_format("%s/%s-%016" PRIx64, root, prefixes[origin], hash);
}

glob_t recording_folder_list(RecordingOrigin origin)
{
    char root[PATH_MAX];
    char pattern[16];
    snprintf(pattern, sizeof pattern, "%s-*", prefixes[origin]);
    return find_root(root) ? path_glob(root, pattern) : (glob_t){0};
}

static bool has_bytes(const char *folder, const char *name)
{
    char *path = path_join(folder, name);
    struct stat file;
    bool has = stat(path, &file) == 0 ? file.st_size > 0 : errno != ENOENT;
    free(path);
    return has;
}

bool recording_folder_is_unused(const char *folder)
{
    return !has_bytes(folder, LABEL_FILE) && !has_bytes(folder, RECORDING_CURRENT_FILE) &&
           !has_bytes(folder, RECORDING_OLDER_FILE);
}

static uint64_t read_number(const cJSON *root, const char *key)
{
    double value = cJSON_GetNumberValue(cJSON_GetObjectItem(root, key));
    return value >= 0 && value < 0x1p63 ? (uint64_t)value : 0;
}

RecordingLabel recording_label_read(const char *folder)
{
    char *path = path_join(folder, LABEL_FILE);
    const char *fault = NULL;
    char *text = text_file_read(path, MOST_LABEL_BYTES, &fault);
    cJSON *root = cJSON_Parse(text);
    RecordingLabel label = {
        .game.steam_id = (uint32_t)read_number(root, "steam_id"),
        .losses = {read_number(root, "dropped"), read_number(root, "left_out"),
                   read_number(root, "damaged_bytes")},
    };
    const char *name = cJSON_GetStringValue(cJSON_GetObjectItem(root, "game"));
    const char *program = cJSON_GetStringValue(cJSON_GetObjectItem(root, "program"));
    snprintf(label.game.name, sizeof label.game.name, "%s", name ? name : path_name(folder));
    snprintf(label.game.program, sizeof label.game.program, "%s", program ? program : "");
    cJSON_Delete(root);
    free(text);
    free(path);
    return label;
}

int recording_label_write(const char *folder, const RecordingLabel *label)
{
    cJSON *root = cJSON_CreateObject();
    cJSON_AddStringToObject(root, "game", label->game.name);
    cJSON_AddNumberToObject(root, "steam_id", label->game.steam_id);
    cJSON_AddStringToObject(root, "program", label->game.program);
    cJSON_AddNumberToObject(root, "dropped", (double)label->losses.dropped);
    cJSON_AddNumberToObject(root, "left_out", (double)label->losses.left_out);
    cJSON_AddNumberToObject(root, "damaged_bytes", (double)label->losses.damaged_bytes);
    char *text = alloc_checked(cJSON_Print(root));
    char *path = path_join(folder, LABEL_FILE);
    int error =
        file_replace(AT_FDCWD, path, 0600, FILE_SYNC, &(struct iovec){text, strlen(text)}, 1);
    free(path);
    free(text);
    cJSON_Delete(root);
    return error;
}
