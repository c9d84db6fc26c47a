/* What the protocol and the store both pass on, so that the daemon converts nothing. */
#ifndef SPVCACHE_BASE_BYTES_H
#define SPVCACHE_BASE_BYTES_H

#include <stddef.h>
#include <stdint.h>

/* Bytes that belong to somebody else. Text in them has no terminator. */
typedef struct BorrowedBytes {
    const void *data;
    size_t size;
} BorrowedBytes;

/* Stands for a module that the daemon holds for one user. All zero means none. */
typedef struct ModuleTicket {
    uint8_t bytes[16];
} ModuleTicket;

#endif
