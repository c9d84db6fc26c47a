#include "tools/precompile/readiness.h"

#include "clients/lib/control.h"
#include "passes/optimize.h"
#include "protocol/counts.h"
#include "settings/settings.h"
#include "tools/common/daemon.h"
#include "tools/common/path.h"
#include "tools/common/text.h"
#include "tools/precompile/selection.h"
#include "tools/precompile/wording.h"

#include <stdlib.h>
#include <string.h>

enum { ASK_MS = 500 };

static uint64_t identifier_of(const ControlReply *reply, const char *name)
{
    ProtocolStat stat = counts_find((ProtocolBytes){reply->body, reply->size}, name);
    return strtoull(daemon_text(stat.text).text, NULL, 16);
}

bool readiness_ask_daemon(SpvcacheClient *client, CodeStamp *code)
{
    Attempt attempt = attempt_begin(ASK_MS);
    ControlReply reply;
    if (!control_fetch_stats(client, PROTOCOL_STATS, &reply, &attempt))
        return false;
    *code = (CodeStamp){identifier_of(&reply, "optimizer_version"),
                        identifier_of(&reply, "denials_digest")};
    free(reply.body);
    return true;
}

const char *readiness_change(const Target *target, const Part *part, CodeStamp code)
{
    static const char *const driver_changes[] = {
        [DRIVER_UNCHANGED] = NULL,
        [DRIVER_CHANGED] = "the driver, the GPU or their settings have changed",
        [DRIVER_CACHE_EMPTIED] = "the driver's cache has been emptied",
        [DRIVER_CACHE_TRIMMED] = "the driver's cache may have dropped some",
    };
    const Stamps *stamps = &part->result.stamps;
    if (part->result.verdict != VERDICT_EMPTY) {
        const char *change = driver_changes[driver_change_since(&part->setup, &stamps->driver)];
        if (change)
            return change;
        if (code.optimizer != stamps->code.optimizer)
            return "the optimizer has changed";
        if (code.denials != stamps->code.denials)
            return "the deny list has changed";
    }
    return target_stamp(target) != stamps->pipelines ? "the recording has changed" : NULL;
}

/* With no daemon to ask, the denials are as they were unless their folder has changed. */
static CodeStamp guess_code(const Result *result)
{
    Settings settings;
    settings_load(&settings, NULL);
    char *folder = path_join(settings.cache_dir, "denied");
    struct stat status;
    bool changed =
        stat(folder, &status) == 0 &&
        status.st_mtim.tv_sec * INT64_C(1000000000) + status.st_mtim.tv_nsec > result->started_ns;
    free(folder);
    return (CodeStamp){optimizer_version(), result->stamps.code.denials + changed};
}

Result readiness_assess(Target *target)
{
    SpvcacheClient *client = spvcache_open(NULL);
    CodeStamp code;
    bool has_daemon = client && readiness_ask_daemon(client, &code);
    spvcache_close(client);
    for (Part *part = target->parts; part < target->parts + target->part_count; part++) {
        Result *result = &part->result;
        bool was_done = result->verdict <= VERDICT_PARTLY_READY;
        const char *change =
            was_done ? readiness_change(target, part, has_daemon ? code : guess_code(result))
                     : NULL;
        if (change)
            result_set(result, VERDICT_OUTDATED, "%s", change);
    }
    Result whole = target_result(target);
    if (whole.verdict == VERDICT_OUTDATED || whole.verdict == VERDICT_NOT_PRECOMPILED) {
        PipelineSource *source = library_open(target->recording, NULL);
        whole.pipelines = source->use_count;
        whole.verdict = whole.pipelines > 0 ? whole.verdict : VERDICT_EMPTY;
        source->close(source);
    }
    return whole;
}

/* Writes to the JSON line if there is one, and else to the stream. */
static void tell(const Game *game, JsonLine *line, FILE *stream, const char *prefix)
{
    Selection selection = selection_of_game(game);
    if (selection.count > 0) {
        Result result = readiness_assess(selection.targets);
        if (line) {
            json_string(line, "readiness", wording_verdict_name(result.verdict));
            json_count(line, "recorded_pipelines", result.pipelines);
        } else if (result.verdict != VERDICT_EMPTY) {
            char *words = wording_summary(&result, selection.targets->unrecorded);
            fputs(prefix, stream);
            text_write(stream, words);
            fputs(wording_needs_run(result.verdict) ? "; run 'spvcache precompile'\n" : "\n",
                  stream);
            free(words);
        }
        result_free(&result);
    }
    selection_free(&selection);
}

void readiness_print(FILE *stream, const char *prefix, const Game *game)
{
    tell(game, NULL, stream, prefix);
}

void readiness_add_json(JsonLine *line, const Game *game)
{
    tell(game, line, NULL, NULL);
}
