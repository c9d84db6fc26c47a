/*
 * Where a launch's processes and the commands meet. The files are in memory, so a game never waits
 * for a disk. They are in /dev/shm, which Steam's container shares. Flatpak does not, so its
 * launches have them in XDG_RUNTIME_DIR, to which a link in /dev/shm leads.
 */
#ifndef SPVCACHE_TOOLS_LAUNCHES_SHARED_FILES_H
#define SPVCACHE_TOOLS_LAUNCHES_SHARED_FILES_H

#include <limits.h>
#include <stdint.h>

typedef struct SharedText {
    char text[PATH_MAX];
} SharedText;

SharedText shared_files_path(uint64_t launch_id, const char *suffix);

/* Call it before any file of the launch is made. What goes wrong gets a warning. */
void shared_files_for_flatpak(uint64_t launch_id, const char *application);

/*
 * The entry that must lead each driver environment of a launch in Flatpak, or "". The game is not
 * asked, since it could then have a library of its own loaded outside its sandbox.
 */
SharedText shared_files_flatpak(uint64_t launch_id);

/* After the last of the files has been removed. */
void shared_files_end(uint64_t launch_id);

#endif
