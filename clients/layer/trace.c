/* A failure to write any of this is never the host's concern. */
#include "clients/layer/trace.h"

#include "clients/layer/hash.h"
#include "clients/lib/journal.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <search.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct SeenShaders {
    pthread_mutex_t lock;
    void *hashes; /* a tree of strings */
} SeenShaders;

/* The host may change its directory later. */
static char *path_from(const char *variable)
{
    const char *value = secure_getenv(variable);
    if (!value || *value == '\0')
        return NULL;
    char folder[PATH_MAX];
    char *path = NULL;
    if (*value == '/' || !getcwd(folder, sizeof folder))
        return strdup(value);
    return asprintf(&path, "%s/%s", folder, value) < 0 ? NULL : path;
}

static void make_folders(char *path)
{
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, 0777);
        *slash = '/';
    }
    mkdir(path, 0777);
}

void trace_open(Trace *trace)
{
    const char *log = secure_getenv("SPVCACHE_LOG");
    trace->logs_to_stderr = log && (strcmp(log, "1") == 0 || strcmp(log, "stderr") == 0);
    bool logs_to_file = log && !trace->logs_to_stderr && strcmp(log, "0") != 0;
    trace->log = logs_to_file ? path_from("SPVCACHE_LOG") : NULL;
    trace->journal = path_from(JOURNAL_VARIABLE);
    trace->tally = tally_open(secure_getenv(TALLY_VARIABLE));
    trace->seen = trace->tally ? calloc(1, sizeof *trace->seen) : NULL;
    if (trace->seen)
        pthread_mutex_init(&trace->seen->lock, NULL);
    trace->dump = path_from("SPVCACHE_DUMP");
    if (trace->dump)
        make_folders(trace->dump);
}

void trace_close(Trace *trace)
{
    free(trace->log);
    free(trace->dump);
    free(trace->journal);
    tally_close(trace->tally);
    if (trace->seen)
        tdestroy(trace->seen->hashes, free);
    free(trace->seen);
}

/* A closed pipe and a limit on file size each raise a signal, which must not reach the host. */
static bool write_quietly(int fd, const void *data, size_t size)
{
    sigset_t signals;
    sigset_t before;
    sigemptyset(&signals);
    sigaddset(&signals, SIGPIPE);
    sigaddset(&signals, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &signals, &before);
    ssize_t written = write(fd, data, size);
    if (written < 0 && (errno == EPIPE || errno == EFBIG))
        sigtimedwait(&signals, NULL, &(struct timespec){0});
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return written == (ssize_t)size;
}

static bool write_file(const char *path, int flags, const void *data, size_t size)
{
    int fd = open(path, flags | O_WRONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY, 0666);
    if (fd < 0)
        return false;
    bool written = write_quietly(fd, data, size);
    return close(fd) == 0 && written;
}

static bool is_logging(const Trace *trace)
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
        write_file(trace->log, O_CREAT | O_APPEND, line, (size_t)size);
    else
        write_quietly(STDERR_FILENO, line, (size_t)size);
    free(line);
}

void trace_log(const Trace *trace, const char *format, ...)
{
    if (!is_logging(trace))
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

/* Threads and processes may dump the same module at once, so each file appears whole. */
static void dump(const Trace *trace, const char *name, const char *suffix, const void *code,
                 size_t size)
{
    char path[PATH_MAX];
    char draft[PATH_MAX + 16];
    snprintf(path, sizeof path, "%s/%s%s", trace->dump, name, suffix);
    snprintf(draft, sizeof draft, "%s.%d", path, (int)gettid());
    if (write_file(draft, O_CREAT | O_TRUNC | O_NOFOLLOW, code, size) && rename(draft, path) == 0)
        return;
    trace_log(trace, "cannot write %s: %m", path);
    unlink(draft);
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
        fprintf(stream, bits < 2 ? " --spec %u=%llu" : " --spec %u=0x%llx", (unsigned)entry.id,
                bits);
    }
    fclose(stream);
    return text;
}

static void log_answer(const Trace *trace, const char *name, const SpvcacheRequest *request,
                       const SpvcacheResult *result, uint32_t waited_microseconds)
{
    char *variant = request->entry && is_logging(trace) ? describe_variant(request) : NULL;
    trace_log(trace, "%s %s: %s%s, %zu to %zu bytes, %u us%s%s%s",
              request->entry ? "variant" : "module", name, outcome_of(result),
              result->flags & SPVCACHE_HIT ? ", hit" : "", request->size, result->size,
              (unsigned)waited_microseconds, result->reason[0] != '\0' ? ": " : "", result->reason,
              variant ? variant : "");
    free(variant);
}

static void journal(const Trace *trace, const CodeHash *hash, const SpvcacheRequest *request,
                    const SpvcacheResult *result, uint32_t waited_microseconds)
{
    JournalRecord record = {
        .version = JOURNAL_VERSION,
        .kind = request->entry ? JOURNAL_VARIANT : JOURNAL_MODULE,
        .status = (uint8_t)result->status,
        .flags = (uint8_t)result->flags,
        .in_bytes = (uint32_t)request->size,
        .out_bytes = (uint32_t)result->size,
        .waited_microseconds = waited_microseconds,
    };
    memcpy(record.hash, hash->bytes, sizeof record.hash);
    write_file(trace->journal, O_APPEND, &record, sizeof record);
}

static int compare_hashes(const void *first, const void *second)
{
    return strcmp(first, second);
}

static bool is_new(SeenShaders *seen, const CodeHash *hash)
{
    char *text = seen ? strdup(hash->text) : NULL;
    if (!text)
        return false;
    pthread_mutex_lock(&seen->lock);
    char *const *found = tsearch(text, &seen->hashes, compare_hashes);
    bool added = found && *found == text;
    pthread_mutex_unlock(&seen->lock);
    if (!added)
        free(text);
    return added;
}

static void count_answer(Tally *tally, const SpvcacheRequest *request, const SpvcacheResult *result)
{
    bool optimized = result->status == SPVCACHE_OPTIMIZED;
    bool unchanged = result->status == SPVCACHE_UNCHANGED || result->status == SPVCACHE_INVALID;
    tally_add(tally, TALLY_REQUESTS, 1);
    tally_add(tally, TALLY_OPTIMIZED, optimized);
    tally_add(tally, TALLY_UNCHANGED, unchanged);
    tally_add(tally, TALLY_UNANSWERED, !optimized && !unchanged);
    tally_add(tally, TALLY_VARIANTS, request->entry != NULL);
    tally_add(tally, TALLY_HITS, (result->flags & SPVCACHE_HIT) != 0);
    tally_add(tally, TALLY_FALLBACKS, (result->flags & SPVCACHE_FALLBACK) != 0);
    tally_add(tally, TALLY_IN_BYTES, request->size);
    tally_add(tally, TALLY_OUT_BYTES, optimized ? result->size : request->size);
}

void trace_answer(const Trace *trace, const SpvcacheRequest *request, const SpvcacheResult *result,
                  uint32_t waited_microseconds)
{
    if (!request->code || (!trace->tally && !trace->journal && !trace->dump && !is_logging(trace)))
        return;
    CodeHash hash = hash_code(request->code, request->size);
    tally_add(trace->tally, TALLY_SHADERS, is_new(trace->seen, &hash));
    tally_add(trace->tally, TALLY_WAITED_NANOSECONDS, waited_microseconds * UINT64_C(1000));
    count_answer(trace->tally, request, result);
    if (trace->journal)
        journal(trace, &hash, request, result, waited_microseconds);
    if (!trace->dump && !is_logging(trace))
        return;

    bool optimized = result->status == SPVCACHE_OPTIMIZED;
    char name[2 * sizeof hash.text];
    if (optimized && request->entry)
        sprintf(name, "%s.%.16s", hash.text, hash_code(result->code, result->size).text);
    else
        sprintf(name, "%s", hash.text);
    log_answer(trace, name, request, result, waited_microseconds);
    if (trace->dump)
        dump(trace, hash.text, ".spv", request->code, request->size);
    if (trace->dump && optimized)
        dump(trace, name, ".opt.spv", result->code, result->size);
}
