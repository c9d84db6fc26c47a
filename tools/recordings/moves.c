#include "tools/recordings/moves.h"

#include "tools/common/path.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

/* A Windows path cannot be looked up. */
static bool has_unix_path(const Game *game)
{
    return game->program[0] == '/';
}

static bool is_gone(const Game *game)
{
    return has_unix_path(game) && access(game->program, F_OK) != 0 && errno == ENOENT;
}

static bool is_appimage(const Game *game)
{
    return fnmatch("[!0-9]*.AppImage", game->name, FNM_CASEFOLD) == 0;
}

/* Up to a version, or to the random part of a mount point. */
static size_t stem_length(const char *name)
{
    return strncmp(name, APPIMAGE_MOUNT, strlen(APPIMAGE_MOUNT)) == 0 ? strlen(APPIMAGE_MOUNT)
                                                                      : strcspn(name, "0123456789");
}

static bool have_same_stem(const char *first, const char *second)
{
    size_t length = stem_length(first);
    return length == stem_length(second) && strncmp(first, second, length) == 0;
}

static bool have_like_names(const Game *first, const Game *second)
{
    return is_appimage(first) && is_appimage(second) ? have_same_stem(first->name, second->name)
                                                     : strcmp(first->name, second->name) == 0;
}

/* Many games are called game.exe, so the folder's name must agree too. */
static bool are_alike(const Game *first, const Game *second)
{
    char *one = path_parent(first->program);
    char *other = path_parent(second->program);
    bool are = have_like_names(first, second) &&
               (is_appimage(first) || have_same_stem(path_name(one), path_name(other)));
    free(one);
    free(other);
    return are;
}

static const GameRecording *find_predecessor(const Library *library, const Game *game)
{
    const GameRecording *found = NULL;
    for (size_t i = 0; i < library->count; i++) {
        const GameRecording *each = &library->games[i];
        if (is_gone(&each->game) && are_alike(&each->game, game) &&
            (!found || library_status(each).changed > library_status(found).changed))
            found = each;
    }
    return found;
}

/* A folder in which a writer is at work stays where it is. */
static void take_over(const GameRecording *old, const Game *game, const char *folder)
{
    int fd = open(old->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd < 0)
        return;
    if (flock(fd, LOCK_EX | LOCK_NB) == 0 && rename(old->folder, folder) == 0) {
        RecordingLabel label = recording_label_read(folder);
        label.game = *game;
        recording_label_write(folder, &label);
    }
    close(fd);
}

void recording_follow_move(const Game *game)
{
    char *folder = library_folder(game);
    if (folder && has_unix_path(game) && !path_is_folder(folder)) {
        Library library = library_read();
        const GameRecording *old = find_predecessor(&library, game);
        if (old)
            take_over(old, game, folder);
        library_free(&library);
    }
    free(folder);
}

bool recording_is_superseded(const Library *library, const GameRecording *recording)
{
    if (!is_gone(&recording->game))
        return false;
    for (size_t i = 0; i < library->count; i++) {
        const Game *other = &library->games[i].game;
        if (has_unix_path(other) && have_like_names(other, &recording->game) && !is_gone(other))
            return true;
    }
    return false;
}
