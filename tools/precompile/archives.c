#include "tools/precompile/archives.h"

#include "tools/batch/jobs.h"
#include "tools/common/alloc.h"
#include "tools/common/path.h"
#include "tools/common/text.h"
#include "tools/precompile/driver_setup.h"
#include "tools/steam/steam.h"
#include "tools/transfer/frames.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static ArchiveSet *set_for(Archives *archives, const char *path)
{
    char *folder = driver_steam_folder_of_archive(path);
    for (ArchiveSet *set = archives->sets; set < archives->sets + archives->count; set++) {
        if (strcmp(set->steam_folder ? set->steam_folder : "", folder ? folder : "") == 0) {
            free(folder);
            return set;
        }
    }
    archives->sets = alloc_room(archives->sets, archives->count, sizeof *archives->sets);
    archives->sets[archives->count] = (ArchiveSet){.steam_folder = folder};
    return &archives->sets[archives->count++];
}

static void add(Archives *archives, const char *path)
{
    ArchiveSet *set = set_for(archives, path);
    char *canonical = path_canonical(path);
    for (size_t i = 0; i < set->count; i++) {
        if (strcmp(set->paths[i], canonical) == 0) {
            free(canonical);
            return;
        }
    }
    set->paths = alloc_room(set->paths, set->count, sizeof *set->paths);
    set->paths[set->count++] = canonical;
}

/* Returns NULL if it was added, or else why not. */
static const char *add_file(Archives *archives, const char *path, FozProblem *room, FozKind *kind)
{
    *kind = FOZ_UNREADABLE;
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC | O_NOCTTY);
    if (fd < 0)
        return errno == ENOENT ? "there is no such file" : strerror(errno);
    *kind = foz_identify(fd, path, room);
    bool is_export =
        *kind == FOZ_OTHER_FILE && lseek(fd, 0, SEEK_SET) == 0 && frames_start_here(fd);
    close(fd);
    if (is_export)
        return "it is an export, so give it to 'spvcache import' first";
    if (*kind == FOZ_EMPTY_FILE && !foz_has_archive_name(path))
        return "it is empty";
    if (*kind != FOZ_ARCHIVE && *kind != FOZ_EMPTY_FILE)
        return room->message;
    add(archives, path);
    return NULL;
}

/* Steam keeps the driver's own cache beside the archives, in files with the same suffix. */
static bool add_found_file(Archives *archives, const char *path)
{
    FozProblem room;
    FozKind kind;
    const char *fault = add_file(archives, path, &room, &kind);
    if (fault && kind == FOZ_UNREADABLE)
        archives->failed = !text_complain("%s: %s", path, fault);
    else if (fault && kind != FOZ_MESA_CACHE)
        text_complain("warning: %s: %s", path, fault);
    return !fault;
}

const char *archives_add_path(Archives *archives, const char *path, FozProblem *room)
{
    if (!path_is_folder(path))
        return add_file(archives, path, room, &(FozKind){0});
    JobList list = jobs_collect(&(JobPaths){&path, .count = 1}, foz_has_archive_name);
    bool found = false;
    for (size_t i = 0; i < list.count; i++) {
        const Job *job = &list.jobs[i];
        if (foz_has_archive_name(job->input))
            found |= add_found_file(archives, job->input);
        else if (job->error && path_is_folder(job->input))
            archives->failed = !text_complain("%s: %s", job->input, job->error);
    }
    jobs_release(&list);
    return found ? NULL : "the folder has no Fossilize archive";
}

void archives_add_steam(Archives *archives, uint32_t app_id)
{
    Steam steam = steam_find(app_id);
    for (size_t i = 0; i < steam.unreadable.count; i++)
        text_complain("%s: warning: cannot read this folder of Steam's", steam.unreadable.paths[i]);
    if (steam.libraries.count == 0)
        archives->failed = !text_complain("found no Steam library under the home folder");
    else if (steam.app_count == 0 && app_id != STEAM_ALL_APPS)
        archives->failed =
            !text_complain("Steam has no Fossilize archives for application %" PRIu32, app_id);
    for (size_t app = 0; app < steam.app_count; app++)
        for (size_t i = 0; i < steam.apps[app].archives.count; i++)
            add_found_file(archives, steam.apps[app].archives.paths[i]);
    steam_free(&steam);
}
