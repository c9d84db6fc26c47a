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
/* A link too, whose target is the entry. The sandbox is not shown it. */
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

SharedText shared_files_path(uint64_t launch_id, const char *suffix)
{
    SharedText folder = read_own_link(in_shm(launch_id, FOLDER_LINK).text);
    return *folder.text ? path_in(folder.text, launch_id, suffix) : in_shm(launch_id, suffix);
}

void shared_files_for_flatpak(uint64_t launch_id, const char *application)
{
    const char *folder = variables_get("XDG_RUNTIME_DIR", "");
    char *entry = alloc_format(FACT_FLATPAK "=%s", application);
    if (*folder != '/')
        text_complain("warning: nothing in Flatpak is recorded, for want of XDG_RUNTIME_DIR");
    else if (symlink(entry, path_in(folder, launch_id, FLATPAK_LINK).text) != 0 ||
             symlink(folder, in_shm(launch_id, FOLDER_LINK).text) != 0)
        text_complain("warning: nothing in Flatpak is recorded: cannot make a link: %s",
                      strerror(errno));
    free(entry);
}

SharedText shared_files_flatpak(uint64_t launch_id)
{
    return read_own_link(shared_files_path(launch_id, FLATPAK_LINK).text);
}

void shared_files_end(uint64_t launch_id)
{
    unlink(shared_files_path(launch_id, FLATPAK_LINK).text);
    unlink(in_shm(launch_id, FOLDER_LINK).text);
}
