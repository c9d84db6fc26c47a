/*
 * `spvcache reduce` and spvcache-reduce, from reading the input to the summary. The files here deal
 * with the user's files and programs. Below them, and touching neither:
 *   engine/   chooses candidates and keeps the best
 *   finders/  the kinds of edit
 *   common/   what a finder is, and the analyses and edits that several share
 */
#ifndef SPVCACHE_TOOLS_REDUCE_REDUCE_H
#define SPVCACHE_TOOLS_REDUCE_REDUCE_H

#include "tools/reduce/settings.h"

/* Complains and returns false if it could not go to the end. */
bool reduce_run(const ReduceSettings *settings);

#endif
