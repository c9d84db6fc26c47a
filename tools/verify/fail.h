/* A run keeps all its memory in an arena, so any step can give it up with one jump. */
#ifndef SPVCACHE_TOOLS_VERIFY_FAIL_H
#define SPVCACHE_TOOLS_VERIFY_FAIL_H

#include "ir/arena.h"

#define FAIL(arena, ...) failure_raise((arena)->failure, REASON_OTHER, __VA_ARGS__)

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#endif
