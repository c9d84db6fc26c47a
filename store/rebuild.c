#include "store/rebuild.h"

enum { COMMIT_BYTES = 8 << 20 }; /* LMDB holds in memory all that is not committed */

typedef struct Copy {
    const Transaction *from;
    Transaction to;
    Array unwanted;
    size_t damaged;
    Array records; /* their numbers */
    uint64_t last_original;
    OwnerKey owner;
    Account account; /* of that owner, so far */
} Copy;

static int compare_keys(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(EntryKey));
}

static int compare_numbers(const void *a, const void *b)
{
    uint64_t left = *(const uint64_t *)a;
    uint64_t right = *(const uint64_t *)b;
    return (left > right) - (left < right);
}

static int commit_if_large(Transaction *to)
{
    if (transaction_size(to) < COMMIT_BYTES) {
        return 0;
    }
    int error = transaction_commit(to);
    return error ? error : transaction_begin(to->database, 0, to->now, to);
}

/* An owner that has lost nothing keeps its generation. */
static int finish_account(Copy *copy)
{
    Account before = entries_account(copy->from, copy->owner);
    Account account = copy->account;
    account.generation = account.entries == before.entries ? before.generation : copy->to.now;
    copy->account = (Account){0};
    return entries_add_to_account(&copy->to, copy->owner, account);
}

static int count_entry(Copy *copy, const FileEntry *entry, bool with_original)
{
    bool same_owner = memcmp(&copy->owner, &entry->key.owner, sizeof copy->owner) == 0;
    int error = same_owner ? 0 : finish_account(copy);
    Account cost = entries_cost(entry, with_original);
    copy->owner = entry->key.owner;
    copy->account.entries++;
    copy->account.bytes += cost.bytes;
    copy->account.weight += cost.weight;
    return error;
}

static int copy_index_entry(void *context, const EntryKey *key, const IndexValue *value)
{
    Copy *copy = context;
    const Array *unwanted = &copy->unwanted;
    if (unwanted->count > 0 &&
        bsearch(key, unwanted->items, unwanted->count, sizeof *key, compare_keys)) {
        return 0;
    }
    FileEntry entry;
    int error = entries_read(copy->from, key, value, &entry);
    if (error) {
        copy->damaged++;
        return error_unless(ERROR_BAD_RECORD, error);
    }
    error = count_entry(copy, &entry, value->original != copy->last_original);
    copy->last_original = value->original;
    error = error ? error : array_append(&copy->records, &value->original, sizeof(uint64_t));
    error = error ? error : array_append(&copy->records, &value->result, sizeof(uint64_t));
    error = error ? error : entries_append_index(&copy->to, key, value);
    return error ? error : commit_if_large(&copy->to);
}

/* They keep their order, so that what a game stored together is read together. */
static int copy_records(Copy *copy)
{
    array_sort(&copy->records, sizeof(uint64_t), compare_numbers);
    const uint64_t *numbers = copy->records.items;
    int error = 0;
    for (size_t i = 0; i < copy->records.count && !error; i++) {
        if (i == 0 || numbers[i] != numbers[i - 1]) {
            error = entries_copy_record(&copy->to, copy->from, numbers[i]);
            error = error ? error : commit_if_large(&copy->to);
        }
    }
    return error;
}

int rebuild_copy(const Transaction *from, Database *to, Array unwanted, size_t *damaged)
{
    Copy copy = {.from = from, .unwanted = unwanted};
    int error = transaction_begin(to, 0, from->now, &copy.to);
    error = error ? error : entries_walk(from, (EntryKey){0}, 0, copy_index_entry, &copy);
    error = error ? error : finish_account(&copy);
    error = error ? error : copy_records(&copy);
    error = error ? error : transaction_commit(&copy.to);
    transaction_abort(&copy.to);
    free(copy.records.items);
    *damaged = copy.damaged;
    return error;
}
