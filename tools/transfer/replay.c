/* Asks for each record's first entry with the module, and then for its others by ticket. */
#include "base/alloc.h"
#include "tools/common/parallel.h"
#include "tools/transfer/import.h"
#include "tools/warm/warm.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* A piece ends early once its modules add up to this, so that large ones spread over threads. */
enum { PIECE_BYTES = 4 << 20 };

typedef struct Errand Errand;
struct Errand {
    ProtocolBytes module;
    RecordEntry entry;
    const Errand *first; /* of its record; NULL for that one itself */
    SpvcacheTicket ticket;
    SpvcacheStatus status;
    Fate fate;
    bool fallback;
    size_t out_bytes;
    char *reason; /* why it is invalid or was not answered, or NULL */
};

typedef struct Round {
    Import *import;
    Errand *errands;
    size_t *starts; /* of each piece, and the end of the last */
} Round;

/* What a request points to. */
typedef struct Backing {
    Errand *errand;
    SpecValues values;
    SpvcacheSpecialization specialization;
} Backing;

static SpecValues to_values(const ProtocolSpec *specs, size_t count)
{
    SpecValues values = {.items = alloc_array(count, sizeof(SpecValue)), .count = count};
    for (size_t i = 0; i < count; i++)
        values.items[i] = (SpecValue){specs[i].id, specs[i].size, specs[i].value};
    return values;
}

/* Returns NULL, or why the options cannot be asked for; none is ever ignored. */
static const char *make_request(const Remote *remote, Backing *backing, SpvcacheRequest *request)
{
    enum {
        KNOWN_FLAGS =
            PROTOCOL_FREEZE | PROTOCOL_STRIP_DEBUG | PROTOCOL_KEEP_DEBUG | PROTOCOL_FOR_DRIVER
    };
    const Errand *errand = backing->errand;
    ProtocolOptions wanted;
    ProtocolSpec *specs = alloc_array(errand->entry.options.size, 1);
    ProtocolError error = protocol_decode_options(errand->entry.options, &wanted, specs);
    if (error != PROTOCOL_OK || (wanted.flags & ~KNOWN_FLAGS)) {
        free(specs);
        return error == PROTOCOL_MALFORMED ? "its options are malformed"
                                           : "one of its options needs a newer spvcache";
    }
    backing->values = to_values(specs, wanted.spec_count);
    backing->specialization = remote_specialization(&backing->values);
    free(specs);

    const OptimizerSettings options = {
        .passes = (char *)wanted.passes,
        .skip = (char *)wanted.skip,
        .entry = wanted.entry,
        .freeze = wanted.flags & PROTOCOL_FREEZE,
        .strip_debug = wanted.flags & PROTOCOL_STRIP_DEBUG,
        .keep_debug = wanted.flags & PROTOCOL_KEEP_DEBUG,
        .for_driver = wanted.flags & PROTOCOL_FOR_DRIVER,
    };
    const Input module = {(char *)errand->module.data, errand->module.size};
    *request = remote_request(remote, &options, &module, &backing->specialization);
    request->stage = wanted.stage;
    if (errand->first)
        request->ticket = errand->first->ticket;
    return NULL;
}

static void take_reply(Import *import, Errand *errand, const SpvcacheResult *result)
{
    errand->status = result->status;
    errand->ticket = result->ticket;
    errand->fallback = result->flags & SPVCACHE_FALLBACK;
    errand->out_bytes = result->status == SPVCACHE_OPTIMIZED ? result->output_size : 0;
    if (result->status != SPVCACHE_OPTIMIZED && result->status != SPVCACHE_UNCHANGED) {
        errand->reason = alloc_format("%s", result->reason);
        if (result->status == SPVCACHE_INVALID)
            errand->fate = FATE_INVALID;
        else
            import->stopped = true;
    } else if (result->flags & SPVCACHE_DENIED) {
        errand->fate = FATE_DENIED;
    } else if (crew_is_final(result)) {
        errand->fate = result->flags & SPVCACHE_HIT ? FATE_PRESENT : FATE_IMPORTED;
    }
}

static char *application_of(const Errand *errand)
{
    return alloc_text(errand->entry.application.data, errand->entry.application.size);
}

static void work(void *context, void *tools, size_t piece)
{
    (void)tools;
    const Round *round = context;
    Import *import = round->import;
    Backing backings[WARM_BATCH];
    SpvcacheRequest requests[WARM_BATCH] = {0};
    SpvcacheResult results[WARM_BATCH];
    char *applications[WARM_BATCH] = {0};
    size_t count = 0;
    for (size_t i = round->starts[piece]; i < round->starts[piece + 1] && !import->stopped; i++) {
        Errand *errand = backings[count].errand = &round->errands[i];
        const char *refusal = NULL;
        if (errand->first && errand->first->fate == FATE_DENIED) {
            errand->fate = FATE_DENIED;
        } else if ((refusal = make_request(&import->remote, &backings[count], &requests[count]))) {
            errand->fate = FATE_INVALID;
            errand->reason = alloc_format("%s", refusal);
        } else {
            applications[count++] = application_of(errand);
        }
    }
    remote_get_many_for(&import->remote, applications, requests, results, count);
    for (size_t i = 0; i < count; i++) {
        take_reply(import, backings[i].errand, &results[i]);
        spvcache_release(&results[i]);
        free((void *)backings[i].specialization.entries);
        free(backings[i].values.items);
        free(applications[i]);
    }
}

static void add_volume(Volume *volume, const Errand *errand)
{
    uint64_t original = errand->first ? 0 : errand->module.size;
    volume->entries++;
    volume->originals += original;
    volume->asked += errand->module.size;
    if (errand->fate == FATE_IMPORTED || errand->fate == FATE_PRESENT) {
        volume->answered_in += errand->module.size;
        volume->answered_out += errand->out_bytes;
    }
    if (errand->fate == FATE_PRESENT)
        volume->present += original + errand->out_bytes;
}

static void count_errand(Import *import, const Errand *errand)
{
    import->fates[errand->fate]++;
    import->fallbacks += errand->fallback;
    add_volume(&import->volume, errand);
    if (errand->fate == FATE_INVALID) {
        char *application = application_of(errand);
        import_report_invalid(import, errand->module, application, errand->reason);
        free(application);
    } else if (errand->status == SPVCACHE_CACHE_FULL) {
        import->full = true;
    } else if (errand->reason) {
        import_report_trouble(import, errand->reason);
    }
}

static void report(void *context, size_t piece)
{
    const Round *round = context;
    Import *import = round->import;
    for (size_t i = round->starts[piece]; i < round->starts[piece + 1]; i++) {
        count_errand(import, &round->errands[i]);
        free(round->errands[i].reason);
    }
    if (import->progress.enabled) {
        char line[64];
        snprintf(line, sizeof line, "importing: %" PRIu64 " entries",
                 import->fates[FATE_IMPORTED] + import->fates[FATE_PRESENT]);
        progress_say(&import->progress, line);
    }
}

static void run_round(Import *import, Errand *errands, size_t count)
{
    Round round = {import, errands, alloc_array(count + 1, sizeof(size_t))};
    size_t batch_size = crew_batch_size(import->options);
    size_t pieces = 0;
    for (size_t next = 0; next < count; round.starts[++pieces] = next) {
        size_t bytes = 0;
        while (next < count && next - round.starts[pieces] < batch_size && bytes < PIECE_BYTES)
            bytes += errands[next++].module.size;
    }
    parallel_run(&(ParallelWork){.count = pieces,
                                 .threads = crew_threads(import->options),
                                 .context = &round,
                                 .work = work,
                                 .report = report});
    free(round.starts);
}

void replay_records(Import *import, const Record *records, size_t count)
{
    size_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += records[i].entry_count;
    Errand *errands = alloc_array(total, sizeof *errands);
    Errand *later = errands + count;
    for (size_t i = 0; i < count; i++) {
        ProtocolBytes rest = records[i].entries;
        errands[i] = (Errand){.module = records[i].module, .fate = FATE_LEFT};
        record_next_entry(&rest, &errands[i].entry);
        for (RecordEntry entry; record_next_entry(&rest, &entry);)
            *later++ = (Errand){records[i].module, entry, .first = &errands[i], .fate = FATE_LEFT};
    }
    run_round(import, errands, count);
    run_round(import, errands + count, total - count);
    free(errands);
}
