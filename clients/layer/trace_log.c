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
    if (trace->log)
        files_write_path(trace->log, O_CREAT | O_APPEND, line, (size_t)size);
    else
        files_write(STDERR_FILENO, line, (size_t)size);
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

/* The options with which `spvcache opt` makes the same variant. NULL without memory. */
static char *describe_variant(const SpvcacheRequest *request)
{
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    if (!stream)
        return NULL;
    fprintf(stream, " --entry %s --freeze", request->entry);
    SpvcacheSpecialization values = {0};
    if (request->specialization)
        memcpy(&values, request->specialization, sizeof values);
    for (uint32_t i = 0; i < values.entry_count && values.entries; i++) {
        SpvcacheMapEntry entry;
        memcpy(&entry, &values.entries[i], sizeof entry);
        unsigned long long bits = 0;
        if (!values.data || entry.size > sizeof bits ||
            (uint64_t)entry.offset + entry.size > values.data_size)
            continue;
        memcpy(&bits, (const char *)values.data + entry.offset, entry.size);
        fprintf(stream, " --spec %u=0x%0*llx", (unsigned)entry.id, 2 * (int)entry.size, bits);
    }
    fclose(stream);
    return text;
}

void trace_log_answer(const Trace *trace, const char *name, const SpvcacheRequest *request,
                      const SpvcacheResult *result, uint64_t waited_nanoseconds)
{
    char *variant = request->entry && trace_is_logging(trace) ? describe_variant(request) : NULL;
    trace_log(trace, "%s %s: %s%s, %zu to %zu bytes, %u us%s%s --for-driver%s",
              request->entry ? "variant" : "module", name, outcome_of(result),
              result->flags & SPVCACHE_HIT ? ", hit" : "", request->size, result->size,
              (unsigned)(waited_nanoseconds / 1000), result->reason[0] != '\0' ? ": " : "",
              result->reason, variant ? variant : "");
    free(variant);
}
