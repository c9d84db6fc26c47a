/* How a job gives up. All of its memory is in arenas, so one jump unwinds any depth. */
#ifndef SPVCACHE_IR_FAILURE_H
#define SPVCACHE_IR_FAILURE_H

#include <setjmp.h>
#include <stddef.h>

typedef enum FailureKind {
    FAILURE_INVALID = 1, /* the input is not well-formed, or is past a limit */
    FAILURE_UNSUPPORTED, /* it may be fine, but uses something that was never reviewed */
    FAILURE_INTERNAL,    /* our fault, or no memory */
} FailureKind;

typedef struct Failure {
    jmp_buf jump; /* set by whoever starts the job */
    FailureKind kind;
    char message[160];
    size_t refused_bytes; /* set by an arena whose allocation failed */
} Failure;

_Noreturn void failure_raise(Failure *failure, FailureKind kind, const char *format, ...)
    __attribute__((format(printf, 3, 4), cold));

#endif
