/* Each step of a move can be done again, so the next start finishes what a kill has cut short. */
#include "store/denial_folder.h"

#include "store/database_folder.h"
#include "store/denial_files.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define MOVED_NAME DENIAL_FOLDER ".moved"

static bool have_same_denials(int cache, int state)
{
    struct stat linked;
    struct stat kept;
    return fstatat(cache, DENIAL_FOLDER, &linked, 0) == 0 &&
           fstatat(state, DENIAL_FOLDER, &kept, 0) == 0 && linked.st_dev == kept.st_dev &&
           linked.st_ino == kept.st_ino;
}

static int copy_denials(int cache, int state)
{
    Denials denials = {0};
    int error = denial_files_load(cache, &denials);
    for (size_t i = 0; i < denials.count && !error; i++) {
        error = denial_files_copy(cache, state, denials.items[i].key);
    }
    free(denials.items);
    return error ? error : denial_files_sync(state);
}

/* Of a link, only the link goes: it leads to the denials of the cache that this is a copy of. */
static void remove_moved(int cache)
{
    if (unlinkat(cache, MOVED_NAME, 0) == 0 || errno == ENOENT) {
        return;
    }
    int fd = openat(cache, MOVED_NAME, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    DIR *files = fd < 0 ? NULL : fdopendir(fd);
    if (files) {
        for (const struct dirent *entry; (entry = readdir(files));) {
            unlinkat(fd, entry->d_name, 0);
        }
        closedir(files);
    } else if (fd >= 0) {
        close(fd);
    }
    unlinkat(cache, MOVED_NAME, AT_REMOVEDIR);
}

/* The old folder goes out of use in one step, once all that it holds is safe in the new one. */
static int move_denials(int cache, int state, const char *target)
{
    int error = copy_denials(cache, state);
    if (error) {
        return error;
    }
    if (renameat(cache, DENIAL_FOLDER, cache, MOVED_NAME) < 0 && errno != ENOENT) {
        return errno;
    }
    (void)!symlinkat(target, cache, DENIAL_FOLDER); /* they are in force without it */
    fsync(cache);
    remove_moved(cache);
    return 0;
}

/* -1 if it is not there or cannot be used. */
static int open_state(const char *path, const char *denials_path, bool make)
{
    if (!make && access(denials_path, F_OK) != 0) {
        return -1;
    }
    int state = -1;
    if (database_open_private(path, &state) == 0 && denial_files_make_folder(state) != 0) {
        close(state);
        return -1;
    }
    return state;
}

bool denial_folder_open(DenialFolder *folder, const Database *database, bool will_write)
{
    denial_folder_close(folder);
    const char *path = database->config.state_directory;
    int cache = database->folder;
    bool cache_has_some = faccessat(cache, DENIAL_FOLDER, F_OK, 0) == 0;
    char target[PATH_MAX];
    bool has_path = path && snprintf(target, sizeof target, "%s/" DENIAL_FOLDER, path) < PATH_MAX;
    int state = has_path ? open_state(path, target, will_write || cache_has_some) : -1;
    bool moves = state >= 0 && cache >= 0 && !have_same_denials(cache, state);
    if (state >= 0 && cache >= 0) {
        remove_moved(cache); /* left by a kill, if it is there */
    }
    if (moves && move_denials(cache, state, target) != 0) {
        close(state);
        state = -1;
    }
    *folder = state >= 0 ? (DenialFolder){state, path}
                         : (DenialFolder){.parent = database_reopen_folder(database)};
    return moves && cache_has_some;
}

void denial_folder_close(DenialFolder *folder)
{
    if (folder->parent >= 0) {
        close(folder->parent);
    }
    folder->parent = -1;
}

void denial_folder_describe(const DenialFolder *folder, const Database *database, int error,
                            char message[STORE_MESSAGE_SIZE])
{
    database_describe_file(folder->path ? folder->path : database->config.directory, DENIAL_FOLDER,
                           error, message);
}
