/* The lines of SPVCACHE_LOG. */
#include "clients/layer/files.h"
#include "clients/layer/trace.h"

#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool trace_is_logging(const Trace *trace)
{
    return trace->logs_to_stderr || trace->log;
}

static void log_text(const Trace *trace, const char *text)
{
    char *line = malloc(4 * strlen(text) + 32);
    if (!line)
        return;
    int size = sprintf(line, "spvcache[%d]: ", (int)getpid());
    for (const unsigned char *c = (const unsigned char *)text; *c != '\0'; c++)
        size += sprintf(line + size, *c >= ' ' && *c <= '~' ? "%c" : "\\x%02x", *c);
    line[size++] = '\n';
    int fd =
        trace->log ? files_open(trace->log, O_WRONLY | O_CREAT | O_APPEND, 0666) : STDERR_FILENO;
    files_write(fd, line, (size_t)size);
    if (trace->log && fd >= 0)
        close(fd);
    free(line);
}

void trace_log(const Trace *trace, const char *format, ...)
{
    if (!trace_is_logging(trace))
        return;
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0)
        return;
    log_text(trace, text);
    free(text);
}

static const char *outcome_of(const SpvcacheResult *result)
{
    switch (result->status) {
    case SPVCACHE_OPTIMIZED:
        return "optimized";
    case SPVCACHE_UNCHANGED:
        return "unchanged";
    case SPVCACHE_INVALID:
        return "invalid";
    case SPVCACHE_PENDING:
        return "not waited for";
    case SPVCACHE_TIMED_OUT:
        return "timed out";
    default:
        return "unanswered";
    }
}

void trace_log_answer(const Trace *trace, const char *name, const char *options,
                      const SpvcacheRequest *request, const SpvcacheResult *result,
                      uint64_t waited_nanoseconds)
{
    trace_log(trace, "%s %s: %s%s, %zu to %zu bytes, %u us%s%s %s",
              request->entry ? "variant" : "module", name, outcome_of(result),
              result->flags & SPVCACHE_HIT ? ", hit" : "", request->size, result->size,
              (unsigned)(waited_nanoseconds / 1000), result->reason[0] != '\0' ? ": " : "",
              result->reason, options);
}
