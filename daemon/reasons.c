/*
 * An entry keeps its reason as text alone, so hits and misses both go by the words. A reason quotes
 * the module only in its middle. One that is new or reworded needs a line here.
 */
#include "daemon/reasons.h"

#include <string.h>

typedef struct Wording {
    const char *start;
    const char *end;
    Reason reason;
} Wording;

/* In each list the first match counts, and the last matches all. */
static const Wording refusals[] = {
    {"capability ", "", REASON_CAPABILITY},
    {"extension ", "", REASON_EXTENSION},
    {"instruction set ", "", REASON_EXTENSION},
    {"unknown SPIR-V version ", "", REASON_VERSION},
    {"", "NonSemantic debug information", REASON_DEBUG_INFO},
    {"it has NonSemantic debug information", "", REASON_DEBUG_INFO},
    {"optimizing would ", "", REASON_TOO_LARGE},
    {"the output would be past a limit", "", REASON_TOO_LARGE},
    {"the result would pass the limit", "", REASON_TOO_LARGE},
    {"", " has too many literal operands", REASON_TOO_LARGE},
    {"", " is unknown", REASON_INSTRUCTION},
    {"", " is not supported", REASON_INSTRUCTION},
    {"", "", REASON_OTHER},
};

static const Wording failures[] = {
    {"the optimizer crashed", "", REASON_CRASH},
    {"the optimizer ran past its time limit", "", REASON_TIMEOUT},
    {"the worker did not answer", "", REASON_TIMEOUT},
    {"the optimizer ran out of memory", "", REASON_OUT_OF_MEMORY},
    {"", "out of memory", REASON_OUT_OF_MEMORY},
    {"no worker ", "", REASON_NO_WORKER},
    {"one worker after another", "", REASON_NO_WORKER},
    {"", "", REASON_OPTIMIZER_FAULT},
};

static bool matches(const Wording *wording, ProtocolBytes reason)
{
    const char *text = reason.size > 0 ? reason.data : "";
    size_t start = strlen(wording->start);
    size_t end = strlen(wording->end);
    return reason.size >= start + end && memcmp(text, wording->start, start) == 0 &&
           memcmp(text + reason.size - end, wording->end, end) == 0;
}

Reason reason_of(const ProtocolResult *result)
{
    if (result->status != PROTOCOL_UNCHANGED) {
        return result->status == PROTOCOL_INVALID ? REASON_INVALID : REASON_NONE;
    }
    const Wording *wording = result->flags & PROTOCOL_FALLBACK ? failures : refusals;
    while (!matches(wording, result->reason)) {
        wording++;
    }
    return wording->reason;
}
