/* Turns each entry's options back into a request. */
#include "tools/transfer/replay.h"

#include "tools/common/alloc.h"
#include "tools/common/parallel.h"

#include <stdlib.h>

/* A piece ends early once its requests add up to this, so that large ones spread over threads. */
enum { PIECE_BYTES = 1 << 20 };

enum {
    KNOWN_FLAGS = PROTOCOL_FREEZE | PROTOCOL_STRIP_DEBUG | PROTOCOL_KEEP_DEBUG |
                  PROTOCOL_FOR_DRIVER | PROTOCOL_FOR_SIZE
};

/* Records that are sent together. */
typedef struct Piece {
    const Record *start;
    const Record *end;
    Queries queries; /* from its work until its report */
} Piece;

typedef struct Replay {
    Sender *sender;
    ImportReport *report;
    Piece *pieces;
} Replay;

static void apply_options(Query *query, const ProtocolOptions *options)
{
    SpvcacheRequest *request = &query->request;
    request->passes = options->passes;
    request->skip = options->skip;
    request->entry = options->entry;
    request->stage = options->stage;
    request->flags = (options->flags & PROTOCOL_FREEZE ? SPVCACHE_FREEZE : 0) |
                     (options->flags & PROTOCOL_STRIP_DEBUG ? SPVCACHE_STRIP_DEBUG : 0) |
                     (options->flags & PROTOCOL_KEEP_DEBUG ? SPVCACHE_KEEP_DEBUG : 0) |
                     (options->flags & PROTOCOL_FOR_DRIVER ? SPVCACHE_FOR_DRIVER : 0) |
                     (options->flags & PROTOCOL_FOR_SIZE ? SPVCACHE_FOR_SIZE : 0);
    query->values = query_values(options);
}

/* An entry with an option that cannot be asked for is invalid; no option is ever ignored. */
static void add_query(Queries *queries, ProtocolBytes module, const RecordEntry *entry)
{
    Query *query = queries_add(queries, (SpvcacheRequest){.struct_size = sizeof(SpvcacheRequest),
                                                          .code = module.data,
                                                          .size = module.size});
    query->application = alloc_text(entry->application.data, entry->application.size);
    ProtocolOptions options;
    ProtocolSpec *specs = alloc_array(entry->options.size, 1);
    ProtocolError error = protocol_decode_options(entry->options, &options, specs);
    if (error == PROTOCOL_OK && !(options.flags & ~KNOWN_FLAGS)) {
        apply_options(query, &options);
    } else {
        query->is_answered = true;
        query->result.status = SPVCACHE_INVALID;
        snprintf(query->result.reason, sizeof query->result.reason, "%s",
                 error == PROTOCOL_MALFORMED ? "its options are malformed"
                                             : "one of its options needs a newer spvcache");
    }
    free(specs);
}

static void send_piece(void *context, void *tools, size_t index)
{
    (void)tools;
    const Replay *replay = context;
    Piece *piece = &replay->pieces[index];
    sender_await_turn(replay->sender);
    for (const Record *record = piece->start; record < piece->end; record++) {
        ProtocolBytes rest = record->entries;
        for (RecordEntry entry; record_next_entry(&rest, &entry);)
            add_query(&piece->queries, record->module, &entry);
    }
    sender_send(replay->sender, &piece->queries);
}

static void report_piece(void *context, size_t index)
{
    const Replay *replay = context;
    const Piece *piece = &replay->pieces[index];
    const Query *next = piece->queries.items;
    for (const Record *record = piece->start; record < piece->end; record++) {
        import_report_entries(replay->report, next, record->entry_count);
        next += record->entry_count;
    }
    for (size_t i = 0; i < piece->queries.count; i++) {
        spec_release(&piece->queries.items[i].values);
        free(piece->queries.items[i].application);
    }
    free(piece->queries.items);
}

void replay_records(Sender *sender, const Record *records, size_t count, ImportReport *report)
{
    Replay replay = {sender, report, alloc_array(count, sizeof(Piece))};
    size_t pieces = 0;
    for (size_t next = 0; next < count; pieces++) {
        replay.pieces[pieces].start = &records[next];
        uint64_t bytes = 0;
        for (size_t taken = 0; next < count && taken < sender->batch_size && bytes < PIECE_BYTES;
             taken++, next++)
            bytes += (uint64_t)records[next].entry_count * records[next].module.size;
        replay.pieces[pieces].end = &records[next];
    }
    parallel_run(&(ParallelWork){.count = pieces,
                                 .threads = sender->threads,
                                 .context = &replay,
                                 .work = send_piece,
                                 .report = report_piece});
    free(replay.pieces);
}
