/* The child's end of the socket. The process ends when the parent has gone. */
#ifndef SPVCACHE_REPLAY_PARENT_H
#define SPVCACHE_REPLAY_PARENT_H

#include "replay/wire.h"

#include <stdbool.h>
#include <stddef.h>

enum { PARENT_FD = 0 };

void parent_read(void *bytes, size_t size);
bool parent_is_awaited(void); /* by parent_read, in another thread */
void parent_send(const WireReply *reply);
void parent_tell(WireReplyType type);

/* Its kind is 0 if it is missing. The caller frees the bytes, which are aligned for any type. */
Object parent_fetch(ObjectId id);

/* Reports why the process ends, and ends it. Any thread may call it. */
__attribute__((format(printf, 2, 3))) _Noreturn void parent_give_up(ReplayResult result,
                                                                    const char *format, ...);

/* Returns `memory`, the result of some allocation, or gives up if it is NULL. */
__attribute__((returns_nonnull)) void *parent_checked(void *memory);

#endif
