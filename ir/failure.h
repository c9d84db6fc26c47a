/* How a job gives up. All of its memory is in arenas, so one jump unwinds any depth. */
#ifndef SPVCACHE_IR_FAILURE_H
#define SPVCACHE_IR_FAILURE_H

#include <setjmp.h>
#include <stddef.h>
#include <stdint.h>

#include "base/reason.h"

typedef struct Failure {
    jmp_buf jump; /* set by whoever starts the job */
    Reason reason;
    char message[160];
    uint32_t word;        /* set by module_reject(): the offset of the instruction at fault */
    size_t refused_bytes; /* set by an arena whose allocation failed */
} Failure;

_Noreturn void failure_raise(Failure *failure, Reason reason, const char *format, ...)
    __attribute__((format(printf, 3, 4), cold));

#endif
