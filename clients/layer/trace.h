/* What the layer writes down when it is asked to: the log, the dump, the journal, the tally. */
#ifndef SPVCACHE_LAYER_TRACE_H
#define SPVCACHE_LAYER_TRACE_H

#include "clients/lib/spvcache.h"
#include "clients/lib/tally.h"

#include <stdbool.h>

/* Paths are absolute, or NULL. Files are opened for each write: a host may close descriptors. */
typedef struct Trace {
    bool logs_to_stderr;
    char *log;
    char *dump;
    char *journal;
    Tally *tally;
    struct SeenShaders *seen; /* with a tally */
} Trace;

void trace_open(Trace *trace);
void trace_close(Trace *trace);

/* One line. Bytes outside printable ASCII are spelled \xNN. */
__attribute__((format(printf, 2, 3))) void trace_log(const Trace *trace, const char *format, ...);

void trace_answer(const Trace *trace, const SpvcacheRequest *request, const SpvcacheResult *result,
                  uint32_t waited_microseconds);

#endif
