/* What the layer writes down when it is asked to: the log, the dump, the tally. */
#ifndef SPVCACHE_LAYER_TRACE_H
#define SPVCACHE_LAYER_TRACE_H

#include "clients/layer/registry.h"
#include "clients/lib/spvcache.h"
#include "clients/lib/tally.h"
#include "recording/object.h"

#include <stdbool.h>

/* Paths are absolute, or NULL. */
typedef struct Trace {
    bool logs_to_stderr;
    char *log;
    char *dump;
    Tally *tally;
    Registry seen; /* shaders and requests, by a hash */
} Trace;

void trace_open(Trace *trace, const char *tally);
void trace_close(Trace *trace);

bool trace_is_logging(const Trace *trace);

/* One line. Bytes outside printable ASCII are spelled \xNN. */
__attribute__((format(printf, 2, 3))) void trace_log(const Trace *trace, const char *format, ...);

void trace_log_answer(const Trace *trace, const char *name, const char *options,
                      const SpvcacheRequest *request, const SpvcacheResult *result,
                      uint64_t waited_nanoseconds);

/* For the code of every module, stage and shader object, as the application gives it. Returns
 * its id if there is a tally. */
ObjectId trace_shader(Trace *trace, const void *code, size_t size);

void trace_answer(Trace *trace, const SpvcacheRequest *request, const SpvcacheResult *result,
                  uint64_t waited_nanoseconds);

/* Nanoseconds. */
uint64_t trace_now(void);

/* For each call to the driver, with the time before it. */
void trace_driver_time(const Trace *trace, uint64_t start);

/* `origin` is one of the four counters that add up to TALLY_PIPELINES. */
void trace_pipeline(const Trace *trace, TallyCounter origin, bool is_ours);

#endif
