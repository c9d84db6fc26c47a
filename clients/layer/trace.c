/* A failure to write any of this is never the host's concern. */
#include "clients/layer/trace.h"

#include "base/file.h"
#include "base/hash.h"
#include "clients/layer/files.h"
#include "clients/layer/variant.h"
#include "clients/lib/stage.h"
#include "protocol/deny.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

void trace_open(Trace *trace, const char *tally)
{
    const char *log = secure_getenv("SPVCACHE_LOG");
    trace->logs_to_stderr = log && (strcmp(log, "1") == 0 || strcmp(log, "stderr") == 0);
    bool logs_to_file = log && !trace->logs_to_stderr && strcmp(log, "0") != 0;
    trace->log = logs_to_file ? files_absolute(log) : NULL;
    trace->tally = tally_open(tally);
    trace->dump = files_absolute(secure_getenv("SPVCACHE_DUMP"));
    if (trace->dump)
        file_make_folders(trace->dump, 0777);
}

void trace_close(Trace *trace)
{
    free(trace->log);
    free(trace->dump);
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

static bool names_shaders(const Trace *trace)
{
    return trace->dump || trace_is_logging(trace);
}

static bool is_new(Trace *trace, uint64_t key)
{
    RegistryEntry *entry = malloc(sizeof *entry);
    if (entry && registry_add(&trace->seen, entry, key) == entry)
        return true;
    free(entry);
    return false;
}

static ProtocolHashText name_of(const void *code, size_t size)
{
    return protocol_hash_text(hash_code(code, size).bytes);
}

static void describe_shader(const Trace *trace, const void *code, size_t size)
{
    ProtocolHashText name = name_of(code, size);
    if (trace->dump)
        dump(trace, name.text, ".spv", code, size);
    if (trace_is_logging(trace) && !stage_can_gain(code, size))
        trace_log(trace,
                  "module %s: left alone, %zu bytes: too little to gain, or built for debugging",
                  name.text, size);
}

ObjectId trace_shader(Trace *trace, const void *code, size_t size)
{
    if (!code || (!trace->tally && !names_shaders(trace)))
        return 0;
    ObjectId id = object_id(OBJECT_CODE, code, size);
    if (is_new(trace, id)) {
        tally_add(trace->tally, TALLY_SHADERS, 1);
        if (names_shaders(trace))
            describe_shader(trace, code, size);
    }
    return id;
}

static void count_answer(Trace *trace, const SpvcacheRequest *request, const SpvcacheResult *result)
{
    Tally *tally = trace->tally;
    /* What this launch has asked for before is no credit to the cache. */
    uint64_t module = hash_bytes(0, &result->ticket, sizeof result->ticket);
    bool is_first = is_new(
        trace, variant_hash(module, request->entry, request->stage, request->specialization));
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

static void describe_answer(const Trace *trace, const SpvcacheRequest *request,
                            const SpvcacheResult *result, uint64_t waited_nanoseconds)
{
    char *options = variant_options(request);
    if (!options)
        return;
    bool optimized = result->status == SPVCACHE_OPTIMIZED;
    char name[2 * sizeof(ProtocolHashText)];
    int length = sprintf(name, "%s", name_of(request->code, request->size).text);
    if (optimized && request->entry)
        sprintf(name + length, ".%.16s", name_of(result->code, result->size).text);
    trace_log_answer(trace, name, options, request, result, waited_nanoseconds);
    /* The options first, so that a game which crashes leaves no result without them. */
    if (trace->dump && optimized) {
        size_t size = strlen(options);
        options[size++] = '\n'; /* in the terminator's place */
        dump(trace, name, ".options", options, size);
        dump(trace, name, ".opt.spv", result->code, result->size);
    }
    free(options);
}

void trace_answer(Trace *trace, const SpvcacheRequest *request, const SpvcacheResult *result,
                  uint64_t waited_nanoseconds)
{
    tally_add(trace->tally, TALLY_WAITED_NANOSECONDS, waited_nanoseconds);
    if (trace->tally)
        count_answer(trace, request, result);
    if (names_shaders(trace))
        describe_answer(trace, request, result, waited_nanoseconds);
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
