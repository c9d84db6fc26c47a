/* What a launch is called, so that a player knows it again. */
#ifndef SPVCACHE_TOOLS_LAUNCHES_GAME_H
#define SPVCACHE_TOOLS_LAUNCHES_GAME_H

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>

/* How the name of the folder starts in which an AppImage is mounted. */
#define APPIMAGE_MOUNT ".mount_"

enum { GAME_NAME_SIZE = 256 };

typedef struct Game {
    char name[GAME_NAME_SIZE]; /* any bytes */
    uint32_t steam_id;         /* or 0 */
    char program[PATH_MAX];    /* the file that it is named after, if that is all we know; or "" */
} Game;

/* From the variables that launchers set, or else from the command, which ends in NULL. */
Game game_identify(char *const *command);

/*
 * For a process that a Flatpak application has started, with its variables and its command, which
 * end in NULL. False if nothing shows it to be a game apart from the application. It overwrites the
 * variables of this process by which games are named.
 */
bool game_identify_in_flatpak(const char *application, char *const *variables, char *const *command,
                              Game *game);

/* True for such a game, if `launcher` is that application's. */
bool game_is_inside(const Game *game, const Game *launcher);

/* The first lets the programs differ. */
bool game_has_same_name(const Game *first, const Game *second);
bool game_is_same(const Game *first, const Game *second);

/* Without the part of its path that an AppImage chooses anew at each launch. */
Game game_in_any_mount(const Game *game);

/* True for the game's name, also as printed and in any letter case; its Steam id; and its program's
 * path. */
bool game_is_called(const Game *game, const char *text);

#endif
