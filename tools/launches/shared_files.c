#include "tools/launches/shared_files.h"

#include "recording/environment.h"
#include "tools/common/alloc.h"
#include "tools/common/text.h"
#include "tools/common/variables.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define FOLDER_LINK "-folder"
/* A link beside that folder, whose target is the entry. The sandbox is not shown it. */
#define FLATPAK_LINK "-flatpak"

static SharedText path_in(const char *folder, uint64_t launch_id, const char *suffix)
{
    SharedText path;
    snprintf(path.text, sizeof path.text, "%.4000s/spvcache-%" PRIu64 "%s", folder, launch_id,
             suffix);
    return path;
}

static SharedText in_shm(uint64_t launch_id, const char *suffix)
{
    return path_in("/dev/shm", launch_id, suffix);
}

/* Any user can make a link in /dev/shm. */
static SharedText read_own_link(const char *path)
{
    SharedText target = {""};
    struct stat link;
    if (lstat(path, &link) != 0 || link.st_uid != geteuid() ||
        readlink(path, target.text, sizeof target.text - 1) < 0)
        target.text[0] = '\0';
    return target;
}

SharedText shared_files_sandbox_folder(uint64_t launch_id)
{
    return read_own_link(in_shm(launch_id, FOLDER_LINK).text);
}

SharedText shared_files_path(uint64_t launch_id, const char *suffix)
{
    SharedText folder = shared_files_sandbox_folder(launch_id);
    return *folder.text ? path_in(folder.text, launch_id, suffix) : in_shm(launch_id, suffix);
}

static SharedText flatpak_link(const SharedText *folder)
{
    SharedText path;
    snprintf(path.text, sizeof path.text, "%.4000s" FLATPAK_LINK, folder->text);
    return path;
}

void shared_files_for_flatpak(uint64_t launch_id, const char *application)
{
    SharedText folder = path_in(variables_get("XDG_RUNTIME_DIR", "."), launch_id, "");
    char *entry = alloc_format(FACT_FLATPAK "=%s", application);
    if (*folder.text != '/')
        text_complain("warning: nothing in Flatpak is recorded, for want of XDG_RUNTIME_DIR");
    else if (mkdir(folder.text, S_IRWXU) != 0 || symlink(entry, flatpak_link(&folder).text) != 0 ||
             symlink(folder.text, in_shm(launch_id, FOLDER_LINK).text) != 0)
        text_complain("warning: nothing in Flatpak is recorded: cannot make its files: %s",
                      strerror(errno));
    free(entry);
}

bool shared_files_inside_flatpak(uint64_t launch_id, uint64_t outer_id)
{
    SharedText folder = shared_files_sandbox_folder(outer_id);
    return symlink(folder.text, in_shm(launch_id, FOLDER_LINK).text) == 0;
}

SharedText shared_files_flatpak(uint64_t launch_id)
{
    SharedText folder = shared_files_sandbox_folder(launch_id);
    return *folder.text ? read_own_link(flatpak_link(&folder).text) : folder;
}

void shared_files_end(uint64_t launch_id)
{
    SharedText folder = shared_files_sandbox_folder(launch_id);
    if (*folder.text == '\0' || access(path_in(folder.text, launch_id, "").text, F_OK) == 0 ||
        access(path_in(folder.text, launch_id, SHARED_SPOOL_SUFFIX).text, F_OK) == 0)
        return;
    unlink(path_in(folder.text, launch_id, SHARED_GAMES_SUFFIX).text);
    if (rmdir(folder.text) == 0) /* else another launch is still using it */
        unlink(flatpak_link(&folder).text);
    unlink(in_shm(launch_id, FOLDER_LINK).text);
}
