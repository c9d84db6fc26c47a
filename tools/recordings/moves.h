/*
 * A game without a Steam id is known by its program's path. That changes with each mount of an
 * AppImage, and with updates that have the version in a name.
 */
#ifndef SPVCACHE_TOOLS_RECORDINGS_MOVES_H
#define SPVCACHE_TOOLS_RECORDINGS_MOVES_H

#include "tools/recordings/library.h"

/* If the game has no recording, it takes over the latest one of a like program that is gone. */
void recording_follow_move(const Game *game);

/* Its program is gone, and one of that name which is still there has a recording. */
bool recording_is_superseded(const Library *library, const GameRecording *recording);

#endif
