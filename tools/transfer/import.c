/* Records are sent as they are read, so that memory does not grow with the file. */
#include "tools/transfer/import.h"

#include "tools/common/daemon.h"
#include "tools/common/path.h"
#include "tools/deny/list.h"
#include "tools/transfer/import_pipelines.h"
#include "tools/transfer/replay.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The daemon is not reached before the file has shown a record. */
typedef struct Import {
    const ImportSettings *settings;
    Sender sender;
    ImportReport report;
    PipelineImport pipelines;
    bool is_warming;
    bool knows_denials;
    DenyList denials;
} Import;

/* The daemon stores behind its replies, so it may have answered more than it has kept. */
static void discount_unkept(Import *import)
{
    uint64_t kept = 0;
    Attempt attempt = daemon_attempt(DAEMON_BRIEF_MS);
    if (!daemon_count_entries(import->sender.remote.client, &kept, &attempt))
        return;
    uint64_t *entries = import->report.entries;
    uint64_t most = kept > entries[ENTRY_PRESENT] ? kept - entries[ENTRY_PRESENT] : 0;
    if (entries[ENTRY_IMPORTED] > most) {
        entries[ENTRY_LEFT] += entries[ENTRY_IMPORTED] - most;
        entries[ENTRY_IMPORTED] = most;
    }
}

static void end_warm_up(Import *import)
{
    if (!import->is_warming)
        return;
    import->is_warming = false;
    bool is_intact = sender_check(&import->sender);
    if (!is_intact)
        discount_unkept(import);
    if (!import->sender.full && (!is_intact || import->report.entries[ENTRY_LEFT] > 0))
        sender_fail(&import->sender, "the daemon did not keep every result; import again");
}

/* One that is in force already keeps its own note. */
static bool take_denial(Import *import, const Record *record, Attempt *attempt)
{
    Remote *remote = &import->sender.remote;
    if (!remote_reach(remote)) {
        *attempt = remote->failure;
        return false;
    }
    *attempt = daemon_attempt(DAEMON_PATIENT_MS);
    if (!import->knows_denials && !deny_list_fetch(remote->client, &import->denials, attempt))
        return false;
    import->knows_denials = true;
    if (deny_list_find(&import->denials, &record->hash))
        return true;
    if (!import->settings->denials) {
        import->report.denials_ignored++;
        return true;
    }
    /* The daemon vouches for no warm-up across a change of the denials. */
    end_warm_up(import);
    ControlReply reply;
    *attempt = daemon_attempt(DAEMON_PATIENT_MS);
    ProtocolDenyRequest request = {.hash = record->hash, .note = record->note};
    bool added = deny_ask(remote->client, PROTOCOL_DENY_ADD, &request, &reply, attempt);
    free(reply.body);
    import->report.denials_added += added;
    return added;
}

static bool take_modules(Import *import, TransferReader *reader, Record *record)
{
    if (!import->is_warming)
        import->is_warming = sender_begin(&import->sender);
    return replay_modules(&import->sender, reader, record, &import->report);
}

static void take_other(Import *import, const Record *record)
{
    if (record->kind == RECORD_PIPELINES) {
        progress_hide(&import->report.progress);
        import_pipelines_take(&import->pipelines, record);
    } else if (scope_has_cache(&import->settings->scope)) {
        Attempt attempt;
        import->report.denials++;
        if (!take_denial(import, record, &attempt))
            sender_fail(&import->sender, attempt.reason);
    }
}

/* A run that has stopped at the cap reads on, to tell how much room the rest needs. */
static void read_records(Import *import, TransferReader *reader)
{
    Record record;
    bool has_record = reader_next(reader, &record);
    while (has_record && !import->sender.failure && !import->pipelines.failure) {
        if (record.kind == RECORD_MODULE) {
            has_record = take_modules(import, reader, &record);
        } else {
            take_other(import, &record);
            free(record.content);
            has_record = reader_next(reader, &record);
        }
    }
    if (has_record)
        free(record.content);
    import_pipelines_end(&import->pipelines);
    import->report.has_lost_pipelines = import->pipelines.is_partial;
}

static void import_from(Import *import, int fd)
{
    TransferReader reader = {import_report_loss, &import->report, .scan.fd = fd};
    reader.decoder.skips_modules = !scope_has_cache(&import->settings->scope);
    read_records(import, &reader);
    end_warm_up(import);
    if (reader.failure || import->pipelines.failure)
        sender_fail(&import->sender, reader.failure ? reader.failure : import->pipelines.failure);
    import->report.needed_cap = demand_advise(&import->sender, import->report.demand, "import");
    reader_release(&reader);
    deny_list_release(&import->denials);
}

bool import_run(const ImportSettings *settings)
{
    Import import = {
        .settings = settings,
        .sender = sender_open(settings->jobs),
        .report = {settings->path, settings->json, .progress = progress_begin_open(),
                   .pipelines = {.stream = stdout, .json = settings->json, .is_import = true}},
        .pipelines = {.only_game = settings->scope.game, .report = &import.report.pipelines},
    };
    bool is_standard = path_is_standard_stream(settings->path);
    int fd = is_standard ? STDIN_FILENO : open(settings->path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    if (fd < 0)
        sender_fail(&import.sender, strerror(errno));
    else if (isatty(fd))
        sender_fail(&import.sender, "it is a terminal");
    else
        import_from(&import, fd);
    if (fd >= 0 && !is_standard)
        close(fd);

    bool is_complete = import_report_end(&import.report, import.sender.failure);
    sender_close(&import.sender);
    return is_complete;
}
