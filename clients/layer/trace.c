/* A failure to write any of this is never the host's concern. */
#include "clients/layer/trace.h"

#include "base/file.h"
#include "clients/layer/files.h"
#include "clients/layer/hash.h"
#include "clients/lib/journal.h"
#include "clients/lib/stage.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

void trace_open(Trace *trace)
{
    const char *log = secure_getenv("SPVCACHE_LOG");
    trace->logs_to_stderr = log && (strcmp(log, "1") == 0 || strcmp(log, "stderr") == 0);
    bool logs_to_file = log && !trace->logs_to_stderr && strcmp(log, "0") != 0;
    trace->log = logs_to_file ? files_absolute(log) : NULL;
    trace->journal = files_absolute(secure_getenv(JOURNAL_VARIABLE));
    trace->tally = tally_open(secure_getenv(TALLY_VARIABLE));
    trace->dump = files_absolute(secure_getenv("SPVCACHE_DUMP"));
    if (trace->dump)
        file_make_folders(trace->dump, 0777);
}

void trace_close(Trace *trace)
{
    free(trace->log);
    free(trace->dump);
    free(trace->journal);
    tally_close(trace->tally);
    registry_destroy(&trace->seen, free);
}

/* Threads and processes may dump the same module at once, so each file appears whole. */
static void dump(const Trace *trace, const char *name, const char *suffix, const void *code,
                 size_t size)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s%s", trace->dump, name, suffix);
    FileDraft draft;
    int error = file_draft_open(&draft, AT_FDCWD, path, 0666, 0);
    if (error == 0)
        error = file_draft_close(&draft, files_write(draft.fd, code, size));
    if (error != 0)
        trace_log(trace, "cannot write %s: %s", path, strerror(error));
}

static void journal(const Trace *trace, const CodeHash *hash, SpvcacheStatus status)
{
    JournalRecord record = {.status = (uint8_t)status};
    memcpy(record.hash, hash->bytes, sizeof record.hash);
    if (trace->journal)
        files_write_path(trace->journal, O_APPEND, &record, sizeof record);
}

static bool names_shaders(const Trace *trace)
{
    return trace->journal || trace->dump || trace_is_logging(trace);
}

static bool is_new(Trace *trace, uint64_t key)
{
    RegistryEntry *entry = malloc(sizeof *entry);
    if (entry && registry_add(&trace->seen, entry, key) == entry)
        return true;
    free(entry);
    return false;
}

void trace_shader(Trace *trace, const void *code, size_t size)
{
    if (!code || (!trace->tally && !names_shaders(trace)))
        return;
    CodeHash hash = hash_code(code, size);
    if (!is_new(trace, hash_bytes(0, hash.bytes, sizeof hash.bytes)))
        return;
    tally_add(trace->tally, TALLY_SHADERS, 1);
    journal(trace, &hash, SPVCACHE_UNCHANGED);
    if (trace->dump)
        dump(trace, hash.text, ".spv", code, size);
    if (trace_is_logging(trace) && !stage_can_gain(code, size))
        trace_log(trace,
                  "module %s: left alone, %zu bytes: too little to gain, or built for debugging",
                  hash.text, size);
}

static void count_answer(Trace *trace, const SpvcacheRequest *request, const SpvcacheResult *result)
{
    Tally *tally = trace->tally;
    /* What this launch has asked for before is no credit to the cache. */
    uint64_t module = hash_bytes(0, &result->ticket, sizeof result->ticket);
    bool is_first = is_new(
        trace, hash_variant(module, request->entry, request->stage, request->specialization));
    bool optimized = result->status == SPVCACHE_OPTIMIZED;
    bool unchanged = result->status == SPVCACHE_UNCHANGED || result->status == SPVCACHE_INVALID;
    tally_add(tally, TALLY_REQUESTS, 1);
    tally_add(tally,
              optimized   ? TALLY_OPTIMIZED
              : unchanged ? TALLY_UNCHANGED
                          : TALLY_UNANSWERED,
              1);
    tally_add(tally, TALLY_VARIANTS, request->entry != NULL);
    tally_add(tally, TALLY_HITS, is_first && (result->flags & SPVCACHE_HIT));
    tally_add(tally, TALLY_FALLBACKS, (result->flags & SPVCACHE_FALLBACK) != 0);
    tally_add(tally, TALLY_IN_BYTES, request->size);
    tally_add(tally, TALLY_OUT_BYTES, result->size);
}

void trace_answer(Trace *trace, const SpvcacheRequest *request, const SpvcacheResult *result,
                  uint64_t waited_nanoseconds)
{
    tally_add(trace->tally, TALLY_WAITED_NANOSECONDS, waited_nanoseconds);
    if (trace->tally)
        count_answer(trace, request, result);
    if (!names_shaders(trace))
        return;
    CodeHash hash = hash_code(request->code, request->size);
    bool optimized = result->status == SPVCACHE_OPTIMIZED;
    char name[2 * sizeof hash.text];
    if (optimized && request->entry)
        sprintf(name, "%s.%.16s", hash.text, hash_code(result->code, result->size).text);
    else
        sprintf(name, "%s", hash.text);
    journal(trace, &hash, result->status);
    trace_log_answer(trace, name, request, result, waited_nanoseconds);
    if (trace->dump && optimized)
        dump(trace, name, ".opt.spv", result->code, result->size);
}

uint64_t trace_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

void trace_driver_time(const Trace *trace, uint64_t start)
{
    tally_add(trace->tally, TALLY_DRIVER_NANOSECONDS, trace_now() - start);
}

void trace_pipeline(const Trace *trace, TallyCounter origin, bool is_ours)
{
    tally_add(trace->tally, TALLY_PIPELINES, 1);
    tally_add(trace->tally, origin, 1);
    tally_add(trace->tally, TALLY_PREPROCESSED, is_ours);
    if (origin == TALLY_DRIVER_HAD || origin == TALLY_COMPILED)
        trace_log(trace, "pipeline: the driver %s it, from %s",
                  origin == TALLY_COMPILED ? "compiled" : "had",
                  is_ours ? "our code" : "the originals");
}
