#include "tools/precompile/wording.h"

#include "tools/common/alloc.h"
#include "tools/common/text.h"

#include <inttypes.h>

static const struct {
    const char *name;
    const char *words;
} verdicts[VERDICTS] = {
    [VERDICT_EMPTY] = {"empty", "nothing to compile"},
    [VERDICT_READY] = {"ready", "ready"},
    [VERDICT_UNVERIFIED] = {"unverified", "compiled, but not confirmed"},
    [VERDICT_PARTLY_READY] = {"partly_ready", "partly ready"},
    [VERDICT_OUTDATED] = {"outdated", "out of date"},
    [VERDICT_NOT_PRECOMPILED] = {"not_precompiled", "not precompiled"},
    [VERDICT_UNFINISHED] = {"unfinished", "unfinished"},
    [VERDICT_CACHE_CROWDED] = {"cache_crowded", "not ready"},
    [VERDICT_CACHE_TOO_SMALL] = {"cache_too_small", "not ready"},
    [VERDICT_NOT_KEPT] = {"not_kept", "not ready"},
};

const char *wording_verdict_name(Verdict verdict)
{
    return verdicts[verdict].name;
}

bool wording_needs_run(Verdict verdict)
{
    return verdict >= VERDICT_OUTDATED && verdict <= VERDICT_UNFINISHED;
}

static void print_counts(FILE *stream, const Result *result)
{
    static const char *const words[PIPELINE_STATES] = {
        [PIPELINE_TO_DO] = "still to do",
        [PIPELINE_UNCHECKED] = "still to check",
        [PIPELINE_UNVERIFIED] = "that it cannot be asked about",
        [PIPELINE_MISSING] = "missing",
        [PIPELINE_UNSUPPORTED] = "unsupported",
        [PIPELINE_INVALID] = "invalid",
        [PIPELINE_FAILED] = "refused",
        [PIPELINE_SKIPPED] = "skipped",
    };
    fprintf(stream, ": the driver has %" PRIu64 " of %" PRIu64 " pipeline%s",
            result->counts[PIPELINE_READY], result->pipelines, text_plural(result->pipelines));
    for (PipelineState state = 0; state < PIPELINE_STATES; state++)
        if (words[state] && result->counts[state] > 0)
            fprintf(stream, ", %" PRIu64 " %s", result->counts[state], words[state]);
}

char *wording_summary(const Result *result, uint64_t unrecorded)
{
    char *text = NULL;
    size_t size = 0;
    FILE *stream = alloc_checked(open_memstream(&text, &size));
    fputs(verdicts[result->verdict].words, stream);
    bool has_counts =
        result->verdict != VERDICT_OUTDATED && result->verdict != VERDICT_NOT_PRECOMPILED;
    if (result->pipelines > 0 && !has_counts)
        fprintf(stream, ": %" PRIu64 " pipeline%s recorded", result->pipelines,
                text_plural(result->pipelines));
    else if (result->pipelines > 0)
        print_counts(stream, result);
    if (unrecorded > 0)
        fprintf(stream, "; %" PRIu64 " more could not be recorded", unrecorded);
    if (result->is_damaged)
        fputs("; some could not be read", stream);
    if (result->cause[0] != '\0')
        fprintf(stream, "; %s", result->cause);
    fclose(stream);
    return alloc_checked(text);
}
