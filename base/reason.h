/*
 * Why a module was handed back as it came. Code goes by the reason; the text that travels with it,
 * its detail, is for people alone. The numbers are stored and sent, so new ones go at the end.
 */
#ifndef SPVCACHE_BASE_REASON_H
#define SPVCACHE_BASE_REASON_H

typedef enum Reason {
    REASON_NONE = 0,
    REASON_CAPABILITY = 1,  /* it declares one that is unknown or not on the allow-list */
    REASON_EXTENSION = 2,   /* likewise, or an instruction set */
    REASON_INSTRUCTION = 3, /* likewise an opcode, operand, decoration or execution mode */
    REASON_VERSION = 4,     /* of SPIR-V */
    REASON_DEBUG_INFO = 5,  /* it has NonSemantic information that optimizing would lose */
    REASON_TOO_LARGE = 6,   /* the work or the output would pass a limit */
    REASON_INVALID = 7,     /* the module or the options are wrong */
    REASON_DENIED = 8,
    REASON_NOT_READY = 9,
    REASON_CACHE_FULL = 10,
    REASON_OPTIMIZER_FAULT = 11, /* a pass failed, or its output did not pass the check */
    REASON_CRASH = 12,
    REASON_TIMEOUT = 13,
    REASON_OUT_OF_MEMORY = 14,
    REASON_NO_WORKER = 15,
    REASON_OTHER = 16,
    REASON_COUNT,
    REASON_FIRST = REASON_CAPABILITY,
} Reason;

#endif
