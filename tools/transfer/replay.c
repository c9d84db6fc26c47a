/* Threads take turns to read a piece of the file, so the daemon works while the rest is read. */
#include "tools/transfer/replay.h"

#include "tools/common/alloc.h"
#include "tools/common/parallel.h"

#include <pthread.h>
#include <stdlib.h>

/* A piece ends early once its requests add up to these bytes, so that large ones spread over
 * threads. Neither depends on -j, so the order of the messages does not either. */
enum { PIECE_RECORDS = 128, PIECE_BYTES = 256 << 10 };

enum {
    KNOWN_FLAGS = PROTOCOL_FREEZE | PROTOCOL_STRIP_DEBUG | PROTOCOL_KEEP_DEBUG |
                  PROTOCOL_FOR_DRIVER | PROTOCOL_FOR_SIZE
};

/* Records that are sent together. */
typedef struct Piece {
    size_t number;
    size_t count;
    Record records[PIECE_RECORDS];
} Piece;

typedef struct Replay {
    Sender *sender;
    Piece first; /* read before any thread is started, since it may be the only one */

    pthread_mutex_t reading; /* guards these four */
    TransferReader *reader;
    Record *next;
    bool has_next;
    size_t pieces_read;

    pthread_mutex_t reporting; /* guards the rest */
    pthread_cond_t piece_reported;
    size_t pieces_reported;
    ImportReport *report;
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

/* Takes the lock for reporting, once the pieces before that one have had it. */
static void await_turn_to_report(Replay *replay, size_t number)
{
    pthread_mutex_lock(&replay->reporting);
    while (replay->pieces_reported != number)
        pthread_cond_wait(&replay->piece_reported, &replay->reporting);
}

static void report_loss(void *context, const Loss *loss)
{
    Replay *replay = context;
    await_turn_to_report(replay, replay->pieces_read);
    import_report_loss(replay->report, loss);
    pthread_mutex_unlock(&replay->reporting);
}

static void report_piece(Replay *replay, const Piece *piece, const Query *queries)
{
    await_turn_to_report(replay, piece->number);
    for (size_t i = 0; i < piece->count; queries += piece->records[i++].entry_count)
        import_report_entries(replay->report, queries, piece->records[i].entry_count);
    replay->pieces_reported++;
    pthread_cond_broadcast(&replay->piece_reported);
    pthread_mutex_unlock(&replay->reporting);
}

/* After a failure the rest is not read: it may be long, or never end. */
static bool has_module(const Replay *replay)
{
    return replay->has_next && replay->next->kind == RECORD_MODULE && !replay->sender->failure;
}

/* False if there is none. */
static bool read_piece(Replay *replay, Piece *piece)
{
    pthread_mutex_lock(&replay->reading);
    piece->count = 0;
    uint64_t bytes = 0;
    while (has_module(replay) && piece->count < PIECE_RECORDS && bytes < PIECE_BYTES) {
        piece->records[piece->count++] = *replay->next;
        bytes += (uint64_t)replay->next->entry_count * replay->next->module.size +
                 replay->next->entries.size;
        replay->has_next = reader_next(replay->reader, replay->next);
    }
    piece->number = replay->pieces_read;
    replay->pieces_read += piece->count > 0;
    pthread_mutex_unlock(&replay->reading);
    return piece->count > 0;
}

static void send_piece(Replay *replay, const Piece *piece)
{
    Queries queries = {0};
    sender_await_turn(replay->sender);
    for (size_t i = 0; i < piece->count; i++) {
        ProtocolBytes rest = piece->records[i].entries;
        for (RecordEntry entry; record_next_entry(&rest, &entry);)
            add_query(&queries, piece->records[i].module, &entry);
    }
    sender_send(replay->sender, &queries);
    report_piece(replay, piece, queries.items);
    for (size_t i = 0; i < queries.count; i++) {
        spec_release(&queries.items[i].values);
        free(queries.items[i].application);
    }
    free(queries.items);
    for (size_t i = 0; i < piece->count; i++)
        free(piece->records[i].content);
}

static void send_pieces(void *context, void *piece, size_t thread)
{
    Replay *replay = context;
    if (thread == 0)
        send_piece(replay, &replay->first);
    while (read_piece(replay, piece))
        send_piece(replay, piece);
}

bool replay_modules(Sender *sender, TransferReader *reader, Record *record, ImportReport *report)
{
    Replay replay = {.sender = sender,
                     .reading = PTHREAD_MUTEX_INITIALIZER,
                     .reader = reader,
                     .next = record,
                     .has_next = true,
                     .reporting = PTHREAD_MUTEX_INITIALIZER,
                     .piece_reported = PTHREAD_COND_INITIALIZER,
                     .report = report};
    reader->visit = report_loss;
    reader->context = &replay;
    read_piece(&replay, &replay.first);
    unsigned threads = has_module(&replay) ? sender->threads : 1;
    parallel_run(&(ParallelWork){.count = threads,
                                 .threads = threads,
                                 .context = &replay,
                                 .tools_size = sizeof(Piece),
                                 .work = send_pieces});
    reader->visit = import_report_loss;
    reader->context = report;
    return replay.has_next;
}
