/* Reads and writes a user's file of totals. Both return 0 or an errno, and suit any thread. */
#ifndef SPVCACHE_DAEMON_TOTALS_FILE_H
#define SPVCACHE_DAEMON_TOTALS_FILE_H

#include "daemon/buffer.h"
#include "protocol/protocol.h"

/* Into an empty buffer, which the caller frees. A file that is too large comes cut. */
int totals_file_read(int folder, uint32_t uid, Buffer *file);

/* Replaces the file whole or not at all. One call at a time. */
int totals_file_write(int folder, uint32_t uid, ProtocolBytes statistics);

#endif
