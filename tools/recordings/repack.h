/* Rewrites a recording's file without its damage, and with its small blocks packed together. */
#ifndef SPVCACHE_TOOLS_RECORDINGS_REPACK_H
#define SPVCACHE_TOOLS_RECORDINGS_REPACK_H

#include <stdint.h>

/*
 * The caller has locked the open folder for itself. If anything fails, the file stays as it was.
 * Returns how many damaged bytes have gone.
 */
uint64_t repack_if_needed(int folder);

/* For a reader that has met damage. Does nothing while a writer is at work, as that will do it. */
void repack_after_damage(const char *folder);

#endif
