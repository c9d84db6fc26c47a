/* Walks over results and originals for the deny list. */
#include "store/failures.h"

#include "store/entries.h"
#include "store/snapshot.h"

#include <errno.h>
#include <stdlib.h>

typedef struct Walk Walk;
struct Walk {
    Snapshot view;
    FailureFilter filter;
    /* What to do with each failure, if anything. MDB_NOTFOUND ends the walk. */
    int (*take)(Walk *walk, const ResultKey *key, const StoredResult *result);
    size_t count;
    Batch *batch;
    StoreDenialVisitor *visit;
    void *context;
};

static int next_ticket(Snapshot *view, DenialKey key, bool first, IdKey *ticket)
{
    HashKey found = {0};
    MDB_val value;
    int error = !view->live ? MDB_NOTFOUND
                            : table_step(view->hashes, first ? MDB_SET_RANGE : MDB_NEXT,
                                         FORMAT_VAL(key), FORMAT_VAL(found), &value);
    *ticket = found.ticket;
    return error;
}

static int consider(Walk *walk, const ResultKey *key, MDB_val value)
{
    /* Nearly all end here, before their seal is checked. */
    if (value.mv_size < sizeof(ResultRecord) ||
        ((const uint8_t *)value.mv_data)[offsetof(ResultRecord, outcome)] != STORE_DENIED) {
        return 0;
    }
    StoredResult result;
    if (snapshot_find_result(&walk->view, key, &result) ||
        result.record.owner != walk->filter.owner ||
        result.record.optimizer_version != walk->filter.optimizer_version) {
        return 0;
    }
    walk->count++;
    return walk->take ? walk->take(walk, key, &result) : 0;
}

static int walk_results(Walk *walk, MDB_val prefix)
{
    const Tables *tables = &walk->view.tables;
    MDB_cursor *cursor = NULL;
    int error = mdb_cursor_open(tables->txn, tables->handles[TABLE_RESULTS], &cursor);
    for (MDB_cursor_op step = MDB_SET_RANGE; !error; step = MDB_NEXT) {
        ResultKey key;
        MDB_val value;
        error = table_step(cursor, step, prefix, FORMAT_VAL(key), &value);
        error = error ? error : consider(walk, &key, value);
    }
    mdb_cursor_close(cursor);
    return table_unless_absent(error);
}

/* Over the results of the modules with that hash, or with NULL over all. */
static int run_walk(Walk *walk, const Database *database, const StoreHash *hash)
{
    snapshot_renew(&walk->view, database);
    if (!walk->view.live) {
        return database->env ? ENOMEM : 0;
    }
    int error = hash ? 0 : walk_results(walk, (MDB_val){0});
    for (bool first = true; hash && !error; first = false) {
        IdKey ticket;
        error = next_ticket(&walk->view, denials_key(walk->filter.owner, hash), first, &ticket);
        error = error ? error : walk_results(walk, FORMAT_VAL(ticket));
    }
    snapshot_close(&walk->view);
    return table_unless_absent(error);
}

static int show(Walk *walk, const ResultKey *key, const StoredResult *result)
{
    const ResultRecord *record = &result->record;
    OriginalRecord original;
    StoreBytes request;
    if (!snapshot_find_ticket(&walk->view, record->owner, format_id(&key->ticket), &original) ||
        snapshot_copy_request(&walk->view, result, &request)) {
        return 0; /* to a request, a damaged entry is a miss */
    }
    StoreDenial denial = {
        .owner = record->owner,
        .hash = original.hash,
        .time = record->created,
        .module.size = original.module.size,
        .text = result->reason,
        .application = result->application,
        .request = request,
    };
    bool goes_on = walk->visit(walk->context, &denial);
    free((void *)request.data);
    return goes_on ? 0 : MDB_NOTFOUND;
}

int failures_list(const Database *database, FailureFilter filter, StoreDenialVisitor *visit,
                  void *context)
{
    Walk walk = {.filter = filter, .take = show, .visit = visit, .context = context};
    return run_walk(&walk, database, NULL);
}

static int forget(Walk *walk, const ResultKey *key, const StoredResult *result)
{
    (void)result;
    Victim victim = {.key = *key};
    int error =
        table_get(&walk->batch->tables, TABLE_USES, FORMAT_VAL(*key), FORMAT_VAL(victim.age), NULL);
    error = error ? error : entries_remove(walk->batch, &victim);
    return error == MDB_NOTFOUND ? MDB_CORRUPTED : error;
}

int failures_remove(Batch *batch, FailureFilter filter, const StoreHash *hash, size_t *count)
{
    Walk walk = {.filter = filter, .take = forget, .batch = batch};
    int error = run_walk(&walk, batch->database, hash);
    *count += walk.count;
    return error;
}

bool failures_exist(const Database *database, FailureFilter filter, const StoreHash *hash)
{
    Walk walk = {.filter = filter};
    return run_walk(&walk, database, hash) == ENOMEM || walk.count > 0;
}

size_t failures_original(const Database *database, DenialKey key, void **copy)
{
    Snapshot view = {0};
    snapshot_renew(&view, database);
    IdKey ticket;
    OriginalRecord original;
    bool found =
        !next_ticket(&view, key, true, &ticket) &&
        snapshot_find_ticket(&view, format_owner(key.owner), format_id(&ticket), &original) &&
        (!copy || (*copy = snapshot_copy_blob(&view, &original.module)));
    snapshot_close(&view);
    return found ? original.module.size : 0;
}
