/*
 * An entry keeps its reason as text alone, so hits and misses both go by the words. A reason quotes
 * the module only in its middle. One that is new or reworded needs a line here.
 */
#include "daemon/reasons.h"

#include <string.h>

typedef struct Wording {
    const char *start;
    const char *end;
    Counter reason;
} Wording;

/* In each list the first match counts, and the last matches all. */
static const Wording refusals[] = {
    {"capability ", "", COUNTER_REASON_CAPABILITY},
    {"extension ", "", COUNTER_REASON_EXTENSION},
    {"instruction set ", "", COUNTER_REASON_EXTENSION},
    {"unknown SPIR-V version ", "", COUNTER_REASON_VERSION},
    {"", "NonSemantic debug information", COUNTER_REASON_DEBUG_INFO},
    {"it has NonSemantic debug information", "", COUNTER_REASON_DEBUG_INFO},
    {"optimizing would ", "", COUNTER_REASON_TOO_LARGE},
    {"the output would be past a limit", "", COUNTER_REASON_TOO_LARGE},
    {"the result would pass the limit", "", COUNTER_REASON_TOO_LARGE},
    {"", " has too many literal operands", COUNTER_REASON_TOO_LARGE},
    {"", " is unknown", COUNTER_REASON_INSTRUCTION},
    {"", " is not supported", COUNTER_REASON_INSTRUCTION},
    {"", "", COUNTER_REASON_OTHER},
};

static const Wording failures[] = {
    {"the optimizer crashed", "", COUNTER_REASON_CRASH},
    {"the optimizer ran past its time limit", "", COUNTER_REASON_TIMEOUT},
    {"the worker did not answer", "", COUNTER_REASON_TIMEOUT},
    {"the optimizer ran out of memory", "", COUNTER_REASON_OUT_OF_MEMORY},
    {"", "out of memory", COUNTER_REASON_OUT_OF_MEMORY},
    {"no worker ", "", COUNTER_REASON_NO_WORKER},
    {"one worker after another", "", COUNTER_REASON_NO_WORKER},
    {"", "", COUNTER_REASON_OPTIMIZER_FAULT},
};

static bool matches(const Wording *wording, ProtocolBytes reason)
{
    const char *text = reason.size > 0 ? reason.data : "";
    size_t start = strlen(wording->start);
    size_t end = strlen(wording->end);
    return reason.size >= start + end && memcmp(text, wording->start, start) == 0 &&
           memcmp(text + reason.size - end, wording->end, end) == 0;
}

Counter reason_of(const ProtocolResult *result)
{
    if (result->flags & PROTOCOL_USER_DENIED) {
        return COUNTER_REASON_DENIED;
    }
    switch (result->status) {
    case PROTOCOL_INVALID:
        return COUNTER_REASON_INVALID;
    case PROTOCOL_PENDING:
        return COUNTER_REASON_NOT_READY;
    case PROTOCOL_CACHE_FULL:
        return COUNTER_REASON_CACHE_FULL;
    default:
        break;
    }
    const Wording *wording = result->flags & PROTOCOL_FALLBACK ? failures : refusals;
    while (!matches(wording, result->reason)) {
        wording++;
    }
    return wording->reason;
}
