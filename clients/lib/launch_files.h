/*
 * A launcher in Flatpak starts its games without `spvcache run`. So the layer connects to the
 * SOCK_SEQPACKET socket that the variable below names, and sends nothing. If its process is a game
 * of its own, it gets one message with the files of that game's launch. Otherwise the connection
 * closes, and the files in the environment hold.
 */
#ifndef SPVCACHE_LIB_LAUNCH_FILES_H
#define SPVCACHE_LIB_LAUNCH_FILES_H

#include <limits.h>
#include <stdbool.h>

#define LAUNCH_GAMES_VARIABLE "SPVCACHE_GAMES"

/* It is the same for 32-bit and 64-bit programs. A path is empty if there is no such file. */
typedef struct LaunchFiles {
    bool is_disabled; /* by the game's settings */
    char tally[PATH_MAX];
    char spool[PATH_MAX];
} LaunchFiles;

#endif
