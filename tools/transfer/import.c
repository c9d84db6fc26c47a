/* Opens the file, hands its records on, and at the end asks the daemon what it has kept. */
#include "tools/transfer/import.h"

#include "base/alloc.h"
#include "base/path.h"
#include "base/text.h"
#include "tools/common/daemon.h"
#include "tools/deny/user_denials.h"
#include "tools/warm/priority.h"
#include "tools/warm/warm.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A load ends with the record that reaches either. */
enum { LOAD_BYTES = 16 << 20, LOAD_ENTRIES = 4096 };

typedef struct Load {
    Record *records;
    size_t count;
    size_t bytes;
    size_t entries;
} Load;

/* The daemon's side, which is not reached before the file has shown a record. */
typedef struct Target {
    bool warming;
    WarmUpState at_start;
    bool knows_denials;
    UserDenials denials;
} Target;

static void explain_full_cache(Import *import, const WarmUpState *at_start,
                               const WarmUpState *cache)
{
    const Volume *volume = &import->volume;
    double out_per_in = (double)(volume->answered_out + 1) / (double)(volume->answered_in + 1);
    const Demand demand = {
        .others =
            at_start->bytes > volume->present ? (double)(at_start->bytes - volume->present) : 0,
        .bytes = (double)volume->originals + (double)volume->asked * out_per_in,
        .entries = (double)volume->entries,
    };
    import->needed_cap = warm_cap_for(cache, demand);
    char *reason = warm_full_cache_advice(cache, import->needed_cap, "import");
    import_report_trouble(import, reason);
    free(reason);
}

/* The daemon stores behind its replies, so it may have answered more than it has kept. */
static void discount_unkept(Import *import, uint64_t kept)
{
    uint64_t *fates = import->fates;
    uint64_t most = kept > fates[FATE_PRESENT] ? kept - fates[FATE_PRESENT] : 0;
    if (fates[FATE_IMPORTED] > most) {
        fates[FATE_LEFT] += fates[FATE_IMPORTED] - most;
        fates[FATE_IMPORTED] = most;
    }
}

static void end_warm_up(Import *import, Target *target)
{
    if (!target->warming)
        return;
    target->warming = false;
    WarmUpState cache;
    Attempt attempt = daemon_attempt(DAEMON_PATIENT_MS);
    if (!warm_up_check(import->remote.client, &cache, &attempt)) {
        import_report_trouble(import, attempt.reason);
        uint64_t kept = 0;
        attempt = daemon_attempt(DAEMON_BRIEF_MS);
        if (daemon_count_entries(import->remote.client, &kept, &attempt))
            discount_unkept(import, kept);
        return;
    }
    import->full |= cache.full;
    if (!cache.intact)
        discount_unkept(import, cache.entries);
    if (import->full)
        explain_full_cache(import, &target->at_start, &cache);
    else if (import->fates[FATE_LEFT] > 0)
        import_report_trouble(import, "the daemon did not keep every result; import again");
    else if (!cache.intact)
        import_report_trouble(import, "the daemon may not have kept every result; import again");
}

static bool reach(Import *import)
{
    if (!import->trouble && !remote_reach(&import->remote))
        import_report_trouble(import, import->remote.failure.reason);
    return !import->trouble;
}

static void begin_warm_up(Import *import, Target *target)
{
    Attempt attempt = daemon_attempt(DAEMON_PATIENT_MS);
    target->warming = warm_up_begin(import->remote.client, &target->at_start, &attempt);
    if (!target->warming)
        import_report_trouble(import, attempt.reason);
}

/* One that is in force already keeps its own note. */
static bool take_denial(Import *import, Target *target, const Record *record, Attempt *attempt)
{
    SpvcacheClient *client = import->remote.client;
    if (!target->knows_denials && !user_denials_fetch(client, &target->denials, attempt))
        return false;
    target->knows_denials = true;
    if (user_denials_find(&target->denials, &record->hash))
        return true;
    if (!import->options->denials) {
        import->denials_ignored++;
        return true;
    }
    /* The daemon vouches for no warm-up across a change of the denials. */
    end_warm_up(import, target);
    ControlReply reply;
    *attempt = daemon_attempt(DAEMON_PATIENT_MS);
    ProtocolDenyRequest request = {.hash = record->hash, .note = record->note};
    bool added = deny_ask(client, PROTOCOL_DENY_ADD, &request, &reply, attempt);
    free(reply.body);
    import->denials_added += added;
    return added;
}

static void send_load(Import *import, Target *target, Load *load)
{
    if (load->count > 0 && !target->warming && reach(import))
        begin_warm_up(import, target);
    replay_records(import, load->records, load->count);
    for (size_t i = 0; i < load->count; i++)
        free(load->records[i].content);
    free(load->records);
    *load = (Load){0};
}

/* A run that has stopped at the cap reads on, to tell how much room the rest needs. */
static void read_records(Import *import, Target *target, TransferReader *reader)
{
    Load load = {0};
    for (Record record; !import->trouble && reader_next(reader, &record);) {
        if (record.kind == RECORD_DENIAL) {
            Attempt attempt = daemon_attempt(DAEMON_PATIENT_MS);
            import->denials++;
            if (reach(import) && !take_denial(import, target, &record, &attempt))
                import_report_trouble(import, attempt.reason);
            free(record.content);
            continue;
        }
        load.records = alloc_room(load.records, load.count, sizeof record);
        load.records[load.count++] = record;
        load.bytes += record.content_size;
        load.entries += record.entry_count;
        if (load.bytes >= LOAD_BYTES || load.entries >= LOAD_ENTRIES)
            send_load(import, target, &load);
    }
    send_load(import, target, &load);
    if (reader_failure(reader))
        import_report_trouble(import, reader_failure(reader));
}

static void import_from(Import *import, int fd)
{
    Target target = {0};
    TransferReader *reader = reader_open(fd, import_report_loss, import);
    read_records(import, &target, reader);
    reader_close(reader);
    end_warm_up(import, &target);
    user_denials_release(&target.denials);
}

bool import_run(const Options *options)
{
    const char *path = options->paths[0];
    bool is_standard = path_is_standard_stream(path);
    priority_lower();
    Import import = {
        .options = options,
        .name = is_standard ? "standard input" : path,
        .remote = remote_open(SPVCACHE_BACKGROUND | SPVCACHE_NO_CODE, WARM_TIMEOUT_MS,
                              priority_ensure_daemon),
        .progress = progress_begin_open(),
        .started = progress_clock(),
    };
    int fd = is_standard ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    if (fd < 0)
        import_report_trouble(&import, strerror(errno));
    else if (isatty(fd))
        import_report_trouble(&import, "it is a terminal");
    else
        import_from(&import, fd);
    if (fd >= 0 && !is_standard)
        close(fd);

    import_report_summary(&import);
    bool complete = import_is_complete(&import);
    spvcache_close(import.remote.client);
    free(import.trouble);
    return complete;
}
