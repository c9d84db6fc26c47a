#include "tools/recordings/library.h"

#include "base/hash.h"
#include "tools/common/alloc.h"
#include "tools/common/path.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

/* A Steam id decides where both have one, so a friend's copy from another store meets by name. */
static bool is_import_for(const Game *import, const Game *game)
{
    if (import->steam_id != 0 && game->steam_id != 0)
        return import->steam_id == game->steam_id;
    return strcasecmp(import->name, game->name) == 0;
}

static GameRecording *add_game(Library *library, const Game *game, const char *folder)
{
    library->games = alloc_room(library->games, library->count, sizeof *library->games);
    GameRecording *recording = &library->games[library->count++];
    *recording = (GameRecording){.game = *game, .folder = alloc_format("%s", folder)};
    return recording;
}

static void add_losses(RecordingLosses *sum, const RecordingLosses *more)
{
    sum->dropped += more->dropped;
    sum->left_out += more->left_out;
    sum->damaged_bytes += more->damaged_bytes;
}

static void attach(GameRecording *recording, const char *folder, const RecordingLabel *label)
{
    recording->imports = alloc_room(recording->imports, recording->import_count, sizeof(char *));
    recording->imports[recording->import_count++] = alloc_format("%s", folder);
    add_losses(&recording->losses, &label->losses);
}

static void add_local(Library *library, const char *folder)
{
    RecordingLabel label = recording_label_read(folder);
    GameRecording *recording = add_game(library, &label.game, folder);
    recording->is_local = true;
    recording->losses = label.losses;
}

static void add_import(Library *library, const char *folder)
{
    RecordingLabel label = recording_label_read(folder);
    bool is_attached = false;
    for (size_t i = 0; i < library->count; i++) {
        GameRecording *recording = &library->games[i];
        if (is_import_for(&label.game, &recording->game)) {
            attach(recording, folder, &label);
            if (!recording->is_local && label.game.steam_id != 0)
                recording->game = label.game;
            is_attached = true;
        }
    }
    if (!is_attached)
        attach(add_game(library, &label.game, folder), folder, &label);
}

static void add_folders(Library *library, RecordingOrigin origin,
                        void (*add)(Library *library, const char *folder))
{
    glob_t folders = recording_folder_list(origin);
    for (size_t i = 0; i < folders.gl_pathc; i++)
        if (path_is_folder(folders.gl_pathv[i]) && !recording_folder_is_unused(folders.gl_pathv[i]))
            add(library, folders.gl_pathv[i]);
    globfree(&folders);
}

static int compare_names(const void *first, const void *second)
{
    const GameRecording *a = first;
    const GameRecording *b = second;
    int order = strcasecmp(a->game.name, b->game.name);
    return order != 0 ? order : strcmp(a->folder, b->folder);
}

Library library_read(void)
{
    Library library = {0};
    add_folders(&library, RECORDING_LOCAL, add_local);
    add_folders(&library, RECORDING_IMPORTED, add_import);
    if (library.count > 0)
        qsort(library.games, library.count, sizeof *library.games, compare_names);
    return library;
}

void library_free(Library *library)
{
    for (size_t i = 0; i < library->count; i++) {
        GameRecording *recording = &library->games[i];
        for (size_t j = 0; j < recording->import_count; j++)
            free(recording->imports[j]);
        free(recording->imports);
        free(recording->folder);
    }
    free(library->games);
    *library = (Library){0};
}

char *library_folder(const Game *game)
{
    return recording_folder_path(game, RECORDING_LOCAL);
}

const GameRecording *library_find(const Library *library, const Game *game)
{
    char *folder = library_folder(game);
    const GameRecording *found = NULL;
    for (size_t i = 0; folder && i < library->count; i++) {
        const GameRecording *recording = &library->games[i];
        if (recording->is_local ? strcmp(recording->folder, folder) == 0
                                : !found && is_import_for(&recording->game, game))
            found = recording;
    }
    free(folder);
    return found;
}

static RecordingFile open_file(const char *folder, const char *name, bool is_imported)
{
    char *path = path_join(folder, name);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    RecordingFile file = {fd, fd < 0 ? errno : 0, is_imported};
    free(path);
    return file;
}

/* The current file may be renamed meanwhile. Opened first, it is at worst read twice. */
static size_t open_folder(const char *folder, bool is_imported, RecordingFile *files)
{
    RecordingFile current = open_file(folder, RECORDING_CURRENT_FILE, is_imported);
    RecordingFile older = open_file(folder, RECORDING_OLDER_FILE, is_imported);
    size_t count = 0;
    if (older.error != ENOENT)
        files[count++] = older;
    if (current.error != ENOENT)
        files[count++] = current;
    return count;
}

RecordingFile *library_open_files(const GameRecording *recording, size_t *count)
{
    RecordingFile *files = alloc_array(2 * (1 + recording->import_count), sizeof *files);
    *count = recording->is_local ? open_folder(recording->folder, false, files) : 0;
    for (size_t i = 0; i < recording->import_count; i++)
        *count += open_folder(recording->imports[i], true, files + *count);
    return files;
}

RecordingStatus library_status(const GameRecording *recording)
{
    RecordingStatus status = {0};
    size_t count = 0;
    RecordingFile *files = library_open_files(recording, &count);
    for (size_t i = 0; i < count; i++) {
        struct stat file;
        if (files[i].fd < 0)
            continue;
        if (fstat(files[i].fd, &file) == 0 && file.st_size > 0) {
            uint64_t facts[] = {file.st_ino, (uint64_t)file.st_size, (uint64_t)file.st_mtim.tv_sec,
                                (uint64_t)file.st_mtim.tv_nsec};
            status.stamp = hash_bytes(status.stamp, facts, sizeof facts);
            status.bytes += (uint64_t)file.st_size;
            if ((uint64_t)file.st_mtim.tv_sec > status.changed)
                status.changed = (uint64_t)file.st_mtim.tv_sec;
        }
        close(files[i].fd);
    }
    free(files);
    return status;
}

static int remove_entry(const char *path, const struct stat *file, int type, struct FTW *place)
{
    (void)file;
    (void)type;
    (void)place;
    return remove(path) == 0 || errno == ENOENT ? 0 : -1;
}

static int remove_folder(const char *folder)
{
    enum { OPEN_FOLDERS = 8 };
    int result = nftw(folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
    return result == 0 || errno == ENOENT ? 0 : errno;
}

int library_remove(const GameRecording *recording)
{
    int error = remove_folder(recording->folder);
    for (size_t i = 0; error == 0 && i < recording->import_count; i++)
        error = remove_folder(recording->imports[i]);
    return error;
}
