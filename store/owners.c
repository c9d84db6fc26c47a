/* What each owner holds, and so whose entry is evicted next. */
#include "store/owners.h"

/* What an entry counts for in its owner's share beyond its bytes: records and part-filled pages. */
enum { ENTRY_WEIGHT = 2 << 10 };

enum { USUAL_DISK_PERCENT = 150 };

int owners_get(const Batch *batch, OwnerKey owner, OwnerRecord *usage)
{
    *usage = (OwnerRecord){0};
    return table_unless_absent(
        table_get(&batch->tables, TABLE_OWNERS, FORMAT_VAL(owner), FORMAT_VAL(*usage), NULL));
}

int owners_account(Batch *batch, OwnerKey owner, OwnerChange change)
{
    OwnerRecord usage;
    int error = owners_get(batch, owner, &usage);
    if (error) {
        return error;
    }
    if (change.loses || !usage.generation) {
        usage.generation = database_tick(batch->database);
    }
    usage.entries += (uint64_t)change.entries;
    usage.bytes += (uint64_t)change.bytes;
    return usage.entries
               ? table_put(&batch->tables, TABLE_OWNERS, FORMAT_VAL(owner), FORMAT_VAL(usage))
               : table_delete(&batch->tables, TABLE_OWNERS, FORMAT_VAL(owner));
}

int owners_renew_generation(Batch *batch, uint32_t owner)
{
    int error = owners_account(batch, format_owner_key(owner), (OwnerChange){.loses = true});
    return error ? table_unless_absent(error) : batch_spend(batch, 1);
}

int owners_first_of(const Batch *batch, uint32_t owner, Victim *victim)
{
    bool found = false;
    for (uint8_t used = 0; used <= 1; used++) {
        AgeKey wanted = {.owner = format_owner_key(owner), .used = used};
        MDB_val prefix = {offsetof(AgeKey, stamp), &wanted};
        AgeKey age;
        int error = table_first(&batch->tables, TABLE_AGES, prefix, FORMAT_VAL(age));
        if (table_unless_absent(error)) {
            return error;
        }
        if (!error && (!found || format_rank(&age) < format_rank(&victim->age))) {
            victim->age = age;
            found = true;
        }
    }
    return found ? table_get(&batch->tables, TABLE_AGES, FORMAT_VAL(victim->age),
                             FORMAT_VAL(victim->key), NULL)
                 : DATABASE_EMPTY;
}

int owners_first_of_listed(const Batch *batch, uint32_t owner, Victim *victim)
{
    int error = owners_first_of(batch, owner, victim);
    return error == DATABASE_EMPTY ? MDB_CORRUPTED : error;
}

typedef struct Survey {
    uint64_t bytes; /* of all owners together */
    uint32_t largest;
    uint64_t weight; /* of that one */
} Survey;

static uint64_t weight_of_put(const Put *put)
{
    uint64_t original = put->key.module.data ? put->key.module.size : 0;
    return original + put_result_bytes(put) + ENTRY_WEIGHT;
}

/* `put`, which may be NULL, weighs on its owner if that is listed. DATABASE_EMPTY if none is. */
static int survey_owners(const Batch *batch, const Put *put, Survey *survey)
{
    MDB_cursor *cursor;
    int error = mdb_cursor_open(batch->tables.txn, batch->tables.handles[TABLE_OWNERS], &cursor);
    if (error) {
        return error;
    }
    for (MDB_cursor_op step = MDB_FIRST; !error; step = MDB_NEXT) {
        OwnerKey owner;
        OwnerRecord usage = {0};
        MDB_val value;
        error = table_step(cursor, step, (MDB_val){0}, FORMAT_VAL(owner), &value);
        error = error ? error : owners_get(batch, owner, &usage);
        if (error) {
            break;
        }
        bool puts = put && put->key.owner == format_owner(owner);
        uint64_t weight =
            usage.bytes + usage.entries * ENTRY_WEIGHT + (puts ? weight_of_put(put) : 0);
        survey->bytes += usage.bytes;
        if (weight >= survey->weight) {
            survey->largest = format_owner(owner);
            survey->weight = weight;
        }
    }
    mdb_cursor_close(cursor);
    return error != MDB_NOTFOUND ? error : survey->weight ? 0 : DATABASE_EMPTY;
}

int owners_first_of_largest(const Batch *batch, const Put *put, Victim *victim)
{
    Survey survey = {0};
    int error = survey_owners(batch, put, &survey);
    if (!error && put && weight_of_put(put) > survey.weight) {
        return DATABASE_FULL;
    }
    return error ? error : owners_first_of_listed(batch, survey.largest, victim);
}

int owners_disk_percent(const Batch *batch, uint64_t *percent)
{
    Survey survey = {0};
    int error = survey_owners(batch, NULL, &survey);
    /* The cap also holds the pages that commits free, up to a twentieth of it. */
    *percent = survey.bytes ? batch_used(batch) * 105 / survey.bytes + 1 : USUAL_DISK_PERCENT;
    return error == DATABASE_EMPTY ? 0 : error;
}

int owners_count(const Batch *batch, uint32_t owner, uint64_t *count, bool *alone)
{
    OwnerRecord usage;
    MDB_stat owners = {0};
    int error = owners_get(batch, format_owner_key(owner), &usage);
    error =
        error ? error : mdb_stat(batch->tables.txn, batch->tables.handles[TABLE_OWNERS], &owners);
    *count = usage.entries;
    *alone = owners.ms_entries == (usage.entries ? 1 : 0);
    return error;
}
