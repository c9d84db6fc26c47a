/*
 * A process that serves a launch from outside it. It has a session of its own and is no child of
 * the program, so it gets none of the game's signals and holds none of its streams.
 */
#ifndef SPVCACHE_TOOLS_RUN_ORPHAN_H
#define SPVCACHE_TOOLS_RUN_ORPHAN_H

#include "tools/launches/active.h"

/* True in the new process, which has `channel` as ChildOptions describes, and ends with _exit. */
bool orphan_fork(const char *name, const ActiveLaunch *active, int channel);

#endif
