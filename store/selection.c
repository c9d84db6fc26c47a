/* Walks through an owner's originals in the order of their hashes, and the results of each. */
#include "store/selection.h"

#include "store/deny.h"
#include "store/entries.h"
#include "store/packing.h"
#include "store/round.h"

#include <errno.h>
#include <stdlib.h>

/* A slice of a removal also ends at this many entries, or bytes of them and their originals. */
enum { MAX_VICTIMS = 512, MAX_VICTIM_BYTES = 16 << 20 };

/* How a walk ends, unless it fails. */
enum { WALK_PAUSED = EAGAIN, WALK_ENDED = MDB_NOTFOUND };

/* The position is in the order of the keys. */
static_assert(sizeof(StorePosition) == sizeof(StoreHash) + sizeof(ResultKey), "it has no padding");

typedef struct Match {
    const OriginalRecord *original;
    Victim place;
    StoredResult result;
} Match;

typedef struct Slice Slice;
struct Slice {
    Store *store;
    StoreSelection *selection;
    int (*take)(Slice *slice, const Match *match);

    Snapshot view;
    MDB_cursor *results;
    StorePosition position;
    size_t seen;
    size_t passed_over;
    size_t count;
    bool full;
    int end; /* how the walk ended */

    StoreEntryVisitor *visit;
    void *context;
    Victim *victims;
    uint64_t victim_bytes;
};

/* ---- The walk ---- */

static bool is_selected(const Slice *slice, Match *match)
{
    const StoreSelection *selection = slice->selection;
    const StoredResult *result = &match->result;
    Victim *place = &match->place;
    StoreBytes wanted = selection->application;
    return result->record.owner == selection->owner &&
           (wanted.size == 0 || (wanted.size == result->application.size &&
                                 !memcmp(wanted.data, result->application.data, wanted.size))) &&
           !table_get(&slice->view.tables, TABLE_USES, FORMAT_VAL(place->key),
                      FORMAT_VAL(place->age), NULL) &&
           format_id(&place->age.stamp) < selection->used_before;
}

static StorePosition position_of(StoreHash hash, ResultKey key)
{
    StorePosition position = {.hash = hash, .request = key.request};
    memcpy(position.ticket, &key.ticket, sizeof position.ticket);
    return position;
}

/* A damaged key can mislead a search, and going back could lead round in a circle. */
static bool is_behind(const Slice *slice, StorePosition next)
{
    return memcmp(&next, &slice->position, sizeof next) < 0;
}

/* Moves on to a sound record that has yet to be looked at. */
static int advance(Slice *slice, StorePosition next)
{
    slice->position = next;
    return slice->full || slice->seen++ == STORE_SLICE_RECORDS ? WALK_PAUSED : 0;
}

/* The position stays, since a damaged key may be anywhere in the order. */
static int pass_over(Slice *slice)
{
    return slice->passed_over++ < STORE_SLICE_RECORDS ? 0 : MDB_CORRUPTED;
}

static int consider(Slice *slice, const OriginalRecord *original, ResultKey key)
{
    Match match = {.original = original, .place.key = key};
    StorePosition next = position_of(original->hash, key);
    if (is_behind(slice, next) || snapshot_find_result(&slice->view, &key, &match.result)) {
        return pass_over(slice);
    }
    int error = advance(slice, next);
    return error || !is_selected(slice, &match) ? error : slice->take(slice, &match);
}

static int walk_results(Slice *slice, const OriginalRecord *original)
{
    IdKey ticket = format_id_key(original->module.id);
    ResultKey key = {.ticket = ticket};
    StorePosition first = position_of(original->hash, key);
    if (memcmp(&first, &slice->position, offsetof(StorePosition, request)) == 0) {
        key.request = first.request = slice->position.request; /* the last slice ended here */
    }
    if (is_behind(slice, first)) {
        return pass_over(slice);
    }
    MDB_val value;
    int error = advance(slice, first);
    error = error ? error : table_seek(slice->results, FORMAT_VAL(ticket), FORMAT_VAL(key));
    while (!error && !(error = consider(slice, original, key))) {
        error = table_step(slice->results, MDB_NEXT, FORMAT_VAL(ticket), FORMAT_VAL(key), &value);
    }
    return table_unless_absent(error);
}

/* The sealed record vouches for the key, so that a damaged one is not taken for the range's end. */
static int follow_key(Slice *slice, const HashKey *key, bool is_in_range)
{
    OriginalRecord original;
    if (!snapshot_find_ticket(&slice->view, slice->selection->owner, format_id(&key->ticket),
                              &original)) {
        return is_in_range ? pass_over(slice) : WALK_ENDED;
    }
    HashKey sound = format_hash_key(&original);
    if (memcmp(key, &sound, sizeof sound) != 0) {
        return pass_over(slice);
    }
    return is_in_range ? walk_results(slice, &original) : WALK_ENDED;
}

static int walk_originals(Slice *slice)
{
    const StoreHash *only = slice->selection->hash;
    if (only && memcmp(&slice->position.hash, only, sizeof *only) != 0) {
        slice->position = (StorePosition){.hash = *only};
    }
    HashKey start = {.owner = format_owner_key(slice->selection->owner),
                     .hash = slice->position.hash};
    memcpy(&start.ticket, slice->position.ticket, sizeof start.ticket);
    size_t prefix = only ? offsetof(HashKey, ticket) : sizeof(OwnerKey);
    HashKey key = start;
    MDB_val value;
    int error = table_seek(slice->view.hashes, (MDB_val){0}, FORMAT_VAL(key));
    while (!error && !(error = follow_key(slice, &key, memcmp(&key, &start, prefix) == 0))) {
        error = table_step(slice->view.hashes, MDB_NEXT, (MDB_val){0}, FORMAT_VAL(key), &value);
    }
    return error;
}

static bool has_walked(const Slice *slice)
{
    return slice->end == WALK_PAUSED || slice->end == WALK_ENDED;
}

/* Through the last commit, from where the selection stands. */
static void walk(void *context)
{
    Slice *slice = context;
    slice->position = slice->selection->position;
    slice->seen = slice->passed_over = slice->count = slice->victim_bytes = 0;
    slice->full = false;
    slice->results = NULL;
    const Database *database = &slice->store->database;
    snapshot_renew(&slice->view, database);
    const Tables *tables = &slice->view.tables;
    int error = slice->view.live
                    ? mdb_cursor_open(tables->txn, tables->handles[TABLE_RESULTS], &slice->results)
                    : ENOMEM;
    slice->end = error ? error : walk_originals(slice);
    mdb_cursor_close(slice->results);
    snapshot_close(&slice->view);
    if (!database->env) {
        store_copy_problem(slice->store, slice->selection->message);
    } else if (!has_walked(slice)) {
        database_describe(database, slice->end, "", slice->selection->message);
    }
}

static bool run_walk(Slice *slice)
{
    store_run_command(slice->store, &(Command){.task = walk, .context = slice});
    return has_walked(slice);
}

static bool finish(const Slice *slice, bool succeeded)
{
    StoreSelection *selection = slice->selection;
    selection->position = succeeded ? slice->position : selection->position;
    selection->ended = succeeded && slice->end == WALK_ENDED;
    selection->count = succeeded ? slice->count : 0;
    return succeeded;
}

/* ---- Listing ---- */

static int show(Slice *slice, const Match *match)
{
    const ResultRecord *record = &match->result.record;
    const OriginalRecord *original = match->original;
    StoreBytes request;
    int error = snapshot_copy_request(&slice->view, &match->result, &request);
    if (error) {
        return error == ENOMEM ? error : 0;
    }
    StoreEntry entry = {
        .key = {.owner = record->owner,
                .module.size = original->module.size,
                .hash = original->hash,
                .ticket = original->module.id,
                .request = request},
        .result = {.outcome = (StoreOutcome)record->outcome,
                   .code.size = record->code.size,
                   .reason = match->result.reason,
                   .application = match->result.application,
                   .optimizer_nanoseconds = record->optimizer_nanoseconds},
        .optimizer_version = record->optimizer_version,
        .created = record->created,
        .last_used = format_id(&match->place.age.stamp),
        .warmed = !match->place.age.used,
        .current = record->optimizer_version == slice->store->optimizer_version,
        .denied = store_is_denied(slice->store, record->owner, &original->hash),
    };
    Packer packer = {0};
    void *module = slice->selection->with_originals
                       ? snapshot_copy_blob(&slice->view, &original->module)
                       : NULL;
    if (module) {
        entry.packed_module =
            packer_pack(&packer, PACKING_SMALL, (StoreBytes){module, original->module.size});
    }
    slice->count++;
    slice->full = !slice->visit(slice->context, &entry);
    packer_free(&packer);
    free(module);
    free((void *)request.data);
    return 0;
}

bool store_list_slice(Store *store, StoreSelection *selection, StoreEntryVisitor *visit,
                      void *context)
{
    Slice slice = {store, selection, show, .visit = visit, .context = context};
    return finish(&slice, run_walk(&slice));
}

/* ---- Removal ---- */

static int condemn(Slice *slice, const Match *match)
{
    slice->victims[slice->count++] = match->place;
    slice->victim_bytes += match->original->module.size + match->result.record.code.size +
                           match->result.record.long_request.size;
    slice->full = slice->count == MAX_VICTIMS || slice->victim_bytes >= MAX_VICTIM_BYTES;
    return 0;
}

/* Walks again, since an entry may have been used meanwhile. The walk ends before the first removal:
 * while a snapshot lives, no page that is freed can be used again, and the file would grow. */
static int remove_victims(Batch *batch, void *context)
{
    Slice *slice = context;
    walk(slice);
    int error = has_walked(slice) ? 0 : slice->end;
    for (size_t i = 0; i < slice->count && !error; i++) {
        error = entries_remove(batch, &slice->victims[i]);
    }
    return error;
}

static void give_space_back(void *store)
{
    round_compact_if_sparse(store);
}

bool store_remove_slice(Store *store, StoreSelection *selection)
{
    Victim victims[MAX_VICTIMS];
    Slice slice = {store, selection, condemn, .victims = victims};
    /* A look comes first, because a change spoils the owner's warm-ups even if nothing goes. */
    bool succeeded = run_walk(&slice);
    Command removal = {.owner = selection->owner, .change = remove_victims, .context = &slice};
    if (succeeded && slice.count > 0 && !(succeeded = store_run_command(store, &removal))) {
        store_copy_problem(store, selection->message);
    }
    if (succeeded && slice.end == WALK_ENDED) {
        store_run_command(store, &(Command){.task = give_space_back, .context = store});
    }
    return finish(&slice, succeeded);
}
