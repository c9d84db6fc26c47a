/*
 * Where a launch's processes and the commands meet. The files are in memory, so a game never waits
 * for a disk. They are in /dev/shm, which Steam's container shares. Flatpak does not, so its
 * launches have them in a folder of XDG_RUNTIME_DIR, to which a link in /dev/shm leads. The sandbox
 * can write to that folder, so no link in it is ever followed.
 */
#ifndef SPVCACHE_TOOLS_LAUNCHES_SHARED_FILES_H
#define SPVCACHE_TOOLS_LAUNCHES_SHARED_FILES_H

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct SharedText {
    char text[PATH_MAX];
} SharedText;

#define SHARED_SPOOL_SUFFIX "-spool"
#define SHARED_GAMES_SUFFIX "-games" /* the socket of tools/run/games.h */

SharedText shared_files_path(uint64_t launch_id, const char *suffix);

/* Call it before any file of the launch is made. What goes wrong gets a warning. */
void shared_files_for_flatpak(uint64_t launch_id, const char *application);

/* The same for a launch inside that one. If it fails, make no file: it would pass for the host's.
 */
bool shared_files_inside_flatpak(uint64_t launch_id, uint64_t outer_id);

/* What the sandbox must be shown, or "" for a launch outside Flatpak. */
SharedText shared_files_sandbox_folder(uint64_t launch_id);

/*
 * The entry that must lead each driver environment of a launch in Flatpak, or "". The game is not
 * asked, since it could then have a library of its own loaded outside its sandbox.
 */
SharedText shared_files_flatpak(uint64_t launch_id);

/* Call it after removing the tally or the spool. It acts once both are gone. */
void shared_files_end(uint64_t launch_id);

#endif
