/* Goes through the daemon's list once. Each original comes with its first entry. */
#include "tools/transfer/export.h"

#include "clients/lib/entries.h"
#include "tools/common/daemon.h"
#include "tools/common/interrupts.h"
#include "tools/common/json.h"
#include "tools/common/output.h"
#include "tools/common/parallel.h"
#include "tools/common/text.h"
#include "tools/deny/list.h"
#include "tools/spools/collect.h"
#include "tools/transfer/export_pipelines.h"
#include "tools/transfer/replacement.h"
#include "tools/transfer/writer.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct Export {
    const TransferScope *scope;
    bool has_recordings;
    PipelineReport pipelines;
    SpvcacheClient *client;
    TransferWriter writer;
    Progress progress;
    Attempt failure;       /* has a reason once something has failed */
    ProtocolTicket ticket; /* of the latest original */
    bool has_original;
    uint64_t failures; /* entries that would only crash or stall a worker elsewhere */
    uint64_t missing;  /* entries whose original is damaged */
} Export;

static bool has_failed(const Export *run)
{
    return run->failure.reason[0] != '\0';
}

static bool check_write(Export *run, int error)
{
    if (error != 0 && !has_failed(run))
        attempt_fail(&run->failure, SPVCACHE_FAILED, 0, "%s", strerror(error));
    return error == 0;
}

static void show_progress(Export *run)
{
    char line[64];
    snprintf(line, sizeof line, "exporting: %" PRIu64 " shaders, %s", run->writer.modules,
             text_size(run->writer.module_bytes).text);
    progress_say(&run->progress, line);
}

static void add_entry(Export *run, const ProtocolEntry *entry)
{
    if (memcmp(&entry->ticket, &run->ticket, sizeof entry->ticket) != 0) {
        run->ticket = entry->ticket;
        run->has_original = entry->packed_module.size > 0;
        writer_add_module(&run->writer, entry->packed_module, entry->module_size);
        if (run->progress.enabled)
            show_progress(run);
    }
    if (entry->outcome == PROTOCOL_OUTCOME_FAILED)
        run->failures++;
    else if (run->has_original)
        writer_add_entry(&run->writer, &(RecordEntry){entry->application, entry->options});
    else
        run->missing++;
}

/* The daemon makes the next page while this one is written. */
typedef struct Step {
    Export *run;
    EntriesPage current;
    EntriesPage next;
    bool is_last;
    bool is_sound; /* else see `attempt` */
    Attempt attempt;
} Step;

enum { STEP_FETCH, STEP_WRITE, STEP_PARTS };

static void do_part(void *context, void *tools, size_t part)
{
    (void)tools;
    Step *step = context;
    ProtocolPage *page = &step->current.page;
    if (part == STEP_WRITE) {
        for (ProtocolEntry entry; protocol_next_entry(&page->entries, &entry);)
            add_entry(step->run, &entry);
    } else if (!step->is_last) {
        ProtocolEntriesRequest request = {.cursor = page->cursor};
        step->is_sound = entries_ask_page(step->run->client, PROTOCOL_ENTRIES_EXPORT, &request,
                                          &step->next, &step->attempt);
    }
}

static bool add_entries(Export *run, Attempt *attempt)
{
    Step step = {.run = run, .is_sound = true, .attempt = *attempt};
    for (bool ended = false; !ended && step.is_sound && run->writer.error == 0;) {
        parallel_run(&(ParallelWork){.count = STEP_PARTS, .context = &step, .work = do_part});
        if (step.current.page.entries.size > 0)
            step.is_sound = attempt_bad_reply(&step.attempt);
        ended = step.is_last;
        free(step.current.body);
        step.current = step.next;
        step.next = (EntriesPage){0};
        step.is_last = step.current.page.cursor.size == 0;
    }
    free(step.current.body);
    *attempt = step.attempt;
    return step.is_sound;
}

/* Denials come first, so that an import which follows them spends no work on those shaders. */
static void add_cache(Export *run)
{
    DenyList denials;
    Attempt attempt = daemon_attempt(DAEMON_PATIENT_MS);
    bool done = deny_list_fetch(run->client, &denials, &attempt);
    for (size_t i = 0; done && i < denials.count; i++)
        if (denials.items[i].kind == PROTOCOL_DENIAL_USER)
            writer_add_denial(&run->writer, &denials.items[i].hash, denials.items[i].text);
    deny_list_release(&denials);
    if (!done || !add_entries(run, &attempt))
        run->failure = attempt;
}

static void add_recording(Export *run, const GameRecording *recording)
{
    PipelineCounts counts;
    const char *fault = export_pipelines(&run->writer, recording, &counts);
    progress_hide(&run->progress);
    if (fault)
        attempt_fail(&run->failure, SPVCACHE_FAILED, 0, "cannot read the recording of %s: %s",
                     recording->game.name, fault);
    else if (run->writer.error == 0 && counts.sound + counts.invalid + counts.withheld > 0)
        pipeline_report_game(&run->pipelines, &recording->game, &counts);
}

static void add_recordings(Export *run)
{
    const char *game = run->scope->game;
    spools_collect();
    Library library = library_read();
    for (size_t i = 0; i < library.count && !has_failed(run); i++)
        if (!game || game_is_called(&library.games[i].game, game))
            add_recording(run, &library.games[i]);
    library_free(&library);
    if (game && run->pipelines.total.recordings == 0 && run->writer.error == 0 && !has_failed(run))
        attempt_fail(&run->failure, SPVCACHE_FAILED, 0, "there is no recording of '%s'", game);
}

/* The disk starts on a file at once, so that little is left to wait for at its end. */
static int append(void *context, const void *bytes, size_t size)
{
    const Output *output = context;
    int error = file_write(output->fd, bytes, size);
    if (output->target)
        sync_file_range(output->fd, 0, 0, SYNC_FILE_RANGE_WRITE);
    return error;
}

static void check_replacement(Export *run, const char *path, const ExportContents *written)
{
    const char *objection = replacement_objection(path, written);
    if (objection && !has_failed(run))
        attempt_fail(&run->failure, SPVCACHE_FAILED, 0, "%s", objection);
}

static void write_file(Export *run, const char *path)
{
    Output output;
    check_replacement(run, path, NULL);
    if (has_failed(run) || !check_write(run, output_begin(&output, path)))
        return;
    Attempt attempt;
    if (isatty(output.fd)) {
        attempt_fail(&run->failure, SPVCACHE_FAILED, 0, "it is a terminal");
    } else if (scope_has_cache(run->scope) && !daemon_ensure(run->client, &attempt)) {
        run->failure = attempt;
    } else {
        run->writer = writer_begin(append, &output);
        if (scope_has_cache(run->scope))
            add_cache(run);
        if (run->has_recordings)
            add_recordings(run);
        writer_end(&run->writer, !has_failed(run));
        check_write(run, run->writer.error);
        if (output.target)
            check_replacement(
                run, path, &(ExportContents){run->writer.written, run->pipelines.total.sound > 0});
    }
    check_write(run, output_end(&output, !has_failed(run)));
}

static void print_json(const Export *run, FILE *stream, const char *path, double seconds)
{
    JsonLine line = json_begin(stream);
    json_string(&line, "event", "summary");
    json_path(&line, "file", path);
    json_string(&line, "result", has_failed(run) ? "failed" : "done");
    json_string(&line, "reason", run->failure.reason);
    json_count(&line, "modules", run->writer.modules);
    json_count(&line, "entries", run->writer.written.entries);
    json_count(&line, "denials", run->writer.written.denials);
    json_count(&line, "failures", run->failures);
    json_count(&line, "missing", run->missing);
    pipeline_report_add_total(&run->pipelines, &line);
    json_count(&line, "in_bytes", run->writer.module_bytes);
    json_count(&line, "out_bytes", run->writer.bytes);
    json_seconds(&line, "seconds", seconds);
    json_end(&line);
}

static void print_cache_counts(const Export *run, FILE *stream)
{
    const RecordCount *written = &run->writer.written;
    fprintf(stream, "%" PRIu64 " %s of %" PRIu64 " shader%s", written->entries,
            written->entries == 1 ? "entry" : "entries", run->writer.modules,
            text_plural(run->writer.modules));
    if (written->denials > 0)
        fprintf(stream, " and %" PRIu64 " denial%s", written->denials,
                text_plural(written->denials));
}

static void print_text(const Export *run, FILE *stream, double seconds)
{
    uint64_t recordings = run->pipelines.total.recordings;
    bool has_cache = scope_has_cache(run->scope);
    if (has_cache)
        print_cache_counts(run, stream);
    if (!has_cache || recordings > 0)
        fprintf(stream, "%s%" PRIu64 " recording%s", has_cache ? " and " : "", recordings,
                text_plural(recordings));
    fprintf(stream, " exported in %s: %s", text_duration(seconds).text,
            text_size(run->writer.bytes).text);
    if (run->failures > 0)
        fprintf(stream, "; left out %" PRIu64 " that crashed a worker or overran", run->failures);
    if (run->missing > 0)
        fprintf(stream, "; left out %" PRIu64 " whose original is gone or damaged", run->missing);
    fputc('\n', stream);
}

static void mention_recordings(void)
{
    Library library = library_read();
    if (library.count > 0)
        text_complain("this is the cache only; --all adds your games' recordings, which tell what "
                      "you play");
    library_free(&library);
}

bool export_run(const ExportSettings *settings)
{
    const char *path = settings->path;
    bool is_standard = output_is_standard(path);
    FILE *stream = is_standard ? stderr : stdout;
    interrupts_install();
    Export run = {
        .scope = &settings->scope,
        .has_recordings = settings->all || !scope_has_cache(&settings->scope),
        .pipelines = {.stream = stream, .json = settings->json},
        .client = daemon_open_client(DAEMON_PATIENT_MS),
        .progress = progress_begin_open(),
    };
    write_file(&run, path);
    spvcache_close(run.client);
    progress_hide(&run.progress);

    double seconds = progress_clock() - run.progress.started;
    if (has_failed(&run))
        text_complain("cannot export to %s: %s", is_standard ? "standard output" : path,
                      run.failure.reason);
    if (settings->json) {
        print_json(&run, stream, path, seconds);
    } else if (!has_failed(&run)) {
        print_text(&run, stream, seconds);
        if (!run.has_recordings)
            mention_recordings();
    }
    return !has_failed(&run);
}
