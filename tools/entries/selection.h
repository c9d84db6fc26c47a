/* The entries that --app, --older-than and --hash select. */
#ifndef SPVCACHE_TOOLS_ENTRIES_SELECTION_H
#define SPVCACHE_TOOLS_ENTRIES_SELECTION_H

#include "cli/options/options.h"
#include "protocol/entries.h"

/* Nanoseconds since 1970, as entries have them. */
uint64_t selection_now(void);

/* It points into the options. */
ProtocolSelection selection_from_options(const Options *options);

#endif
