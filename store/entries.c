#include "store/entries.h"

#include <endian.h>

/* What an entry takes in the file beside its records, in the index and in part-filled pages. */
enum { ENTRY_OVERHEAD = 256 };

/* ---- Records ---- */

static int get_record(const Transaction *transaction, uint64_t number, StoreBytes *stored)
{
    uint64_t key = htobe64(number);
    MDB_val value = {0};
    int error = mdb_get(transaction->txn, transaction_table(transaction, TABLE_RECORDS),
                        &VALUE_OF(key), &value);
    *stored = (StoreBytes){value.mv_data, value.mv_size};
    return error == MDB_NOTFOUND ? ERROR_BAD_RECORD : error;
}

/* `value` has the size, and gets the place to write to. */
static int append_record(Transaction *transaction, uint64_t number, MDB_val *value)
{
    uint64_t key = htobe64(number);
    transaction->record_bytes += value->mv_size;
    return mdb_put(transaction->txn, transaction_table(transaction, TABLE_RECORDS), &VALUE_OF(key),
                   value, MDB_APPEND | MDB_RESERVE);
}

static int add_record(Transaction *transaction, Record record, uint64_t *number)
{
    MDB_val value = {record_size(record), NULL};
    *number = ++transaction->database->state.last_record;
    int error = append_record(transaction, *number, &value);
    if (!error) {
        record_write(record, value.mv_data);
    }
    return error;
}

int entries_copy_record(Transaction *to, const Transaction *from, uint64_t number)
{
    StoreBytes stored;
    int error = get_record(from, number, &stored);
    MDB_val value = {stored.size, NULL};
    error = error ? error : append_record(to, number, &value);
    if (!error) {
        memcpy(value.mv_data, stored.data, stored.size);
    }
    return error;
}

static int delete_record(Transaction *transaction, uint64_t number)
{
    uint64_t key = htobe64(number);
    transaction->record_removals++;
    return mdb_del(transaction->txn, transaction_table(transaction, TABLE_RECORDS), &VALUE_OF(key),
                   NULL);
}

int entries_read_result(const Transaction *transaction, const EntryKey *key, uint64_t number,
                        Result *result)
{
    StoreBytes stored;
    int error = get_record(transaction, number, &stored);
    return error || record_read_result(key, stored, result) ? error : ERROR_BAD_RECORD;
}

int entries_read_original(const Transaction *transaction, const EntryKey *key, uint64_t number,
                          Original *original)
{
    StoreBytes stored;
    int error = get_record(transaction, number, &stored);
    return error || record_read_original(key, stored, original) ? error : ERROR_BAD_RECORD;
}

int entries_read(const Transaction *transaction, const EntryKey *key, const IndexValue *value,
                 FileEntry *entry)
{
    entry->key = *key;
    entry->last_use = value->last_use;
    int error = entries_read_result(transaction, key, value->result, &entry->result);
    return error ? error
                 : entries_read_original(transaction, key, value->original, &entry->original);
}

/* ---- The index ---- */

static int copy_exactly(MDB_val from, MDB_val to)
{
    if (from.mv_size != to.mv_size) {
        return MDB_CORRUPTED;
    }
    memcpy(to.mv_data, from.mv_data, to.mv_size);
    return 0;
}

int entries_find(const Transaction *transaction, const EntryKey *key, IndexValue *value)
{
    MDB_val found;
    int error = mdb_get(transaction->txn, transaction_table(transaction, TABLE_INDEX),
                        &VALUE_OF(*key), &found);
    return error ? error : copy_exactly(found, VALUE_OF(*value));
}

static int put_index(Transaction *transaction, const EntryKey *key, const IndexValue *value,
                     unsigned flags)
{
    transaction->index_changes++;
    return mdb_put(transaction->txn, transaction_table(transaction, TABLE_INDEX), &VALUE_OF(*key),
                   &VALUE_OF(*value), flags);
}

int entries_append_index(Transaction *transaction, const EntryKey *key, const IndexValue *value)
{
    return put_index(transaction, key, value, MDB_APPEND);
}

int entries_walk(const Transaction *transaction, EntryKey start, size_t prefix, EntryVisitor *visit,
                 void *context)
{
    MDB_cursor *cursor = NULL;
    int error =
        mdb_cursor_open(transaction->txn, transaction_table(transaction, TABLE_INDEX), &cursor);
    MDB_val found_key = VALUE_OF(start);
    /* One key outside the range may be a damaged one, which must not hide those behind it. */
    int outside = 0;
    for (MDB_cursor_op step = MDB_SET_RANGE; !error && outside < 2; step = MDB_NEXT) {
        MDB_val found_value;
        EntryKey key;
        IndexValue value;
        if ((error = mdb_cursor_get(cursor, &found_key, &found_value, step))) {
            error = error_unless(MDB_NOTFOUND, error);
            break;
        }
        error = copy_exactly(found_key, VALUE_OF(key));
        error = error ? error : copy_exactly(found_value, VALUE_OF(value));
        outside = error || memcmp(&key, &start, prefix) != 0 ? outside + 1 : 0;
        error = outside ? error : visit(context, &key, &value);
    }
    mdb_cursor_close(cursor);
    return error;
}

static int walk_ticket(const Transaction *transaction, const EntryKey *key, EntryVisitor *visit,
                       void *context)
{
    EntryKey first = {.owner = key->owner, .ticket = key->ticket};
    return entries_walk(transaction, first, ORIGINAL_KEY_SIZE, visit, context);
}

typedef struct OriginalSearch {
    const Transaction *transaction;
    Original *original;
    uint64_t number;
} OriginalSearch;

static int try_for_original(void *context, const EntryKey *key, const IndexValue *value)
{
    OriginalSearch *search = context;
    search->number = value->original;
    int error = entries_read_original(search->transaction, key, value->original, search->original);
    return error ? error_unless(ERROR_BAD_RECORD, error) : ERROR_STOP;
}

int entries_find_original(const Transaction *transaction, const EntryKey *key, Original *original,
                          uint64_t *number)
{
    OriginalSearch search = {transaction, original, 0};
    int error = walk_ticket(transaction, key, try_for_original, &search);
    if (number) {
        *number = search.number;
    }
    return error ? error_unless(ERROR_STOP, error) : MDB_NOTFOUND;
}

static int take_first_key(void *first, const EntryKey *key, const IndexValue *value)
{
    (void)value;
    *(EntryKey *)first = *key;
    return ERROR_STOP;
}

static int first_of_ticket(const Transaction *transaction, const EntryKey *key, EntryKey *first)
{
    int error = walk_ticket(transaction, key, take_first_key, first);
    return error ? error_unless(ERROR_STOP, error) : MDB_NOTFOUND;
}

/* ---- Accounts ---- */

Account entries_account(const Transaction *transaction, OwnerKey owner)
{
    Account account = {0};
    sealed_get(transaction->txn, transaction_table(transaction, TABLE_OWNERS), VALUE_OF(owner),
               VALUE_OF(account), NULL);
    return account;
}

static Account sum_of(Account a, Account b)
{
    return (Account){a.entries + b.entries, a.bytes + b.bytes, a.weight + b.weight,
                     a.generation ? a.generation : b.generation};
}

Account entries_sum_accounts(const Transaction *transaction)
{
    Account sum = {0};
    MDB_cursor *cursor = NULL;
    MDB_val key;
    MDB_val value;
    OwnerKey owner;
    int error =
        mdb_cursor_open(transaction->txn, transaction_table(transaction, TABLE_OWNERS), &cursor);
    while (!error && !mdb_cursor_get(cursor, &key, &value, MDB_NEXT) &&
           !copy_exactly(key, VALUE_OF(owner))) {
        sum = sum_of(sum, entries_account(transaction, owner));
    }
    mdb_cursor_close(cursor);
    return sum;
}

static Account cost_of_result(const EntryKey *key, const Result *result)
{
    return (Account){.entries = 1,
                     .bytes = record_counted_bytes(result),
                     .weight = record_size(record_of_result(key, result)) + ENTRY_OVERHEAD};
}

static Account cost_of_original(const EntryKey *key, const Original *original)
{
    return (Account){.bytes = original->module.size,
                     .weight = record_size(record_of_original(key, original))};
}

Account entries_cost(const FileEntry *entry, bool with_original)
{
    Account cost = cost_of_result(&entry->key, &entry->result);
    return with_original ? sum_of(cost, cost_of_original(&entry->key, &entry->original)) : cost;
}

static uint64_t less(uint64_t value, uint64_t amount)
{
    return value > amount ? value - amount : 0; /* damage can leave an account too low */
}

/* A generation in `removed` replaces the account's. */
static int change_account(Transaction *transaction, OwnerKey owner, Account added, Account removed)
{
    MDB_dbi table = transaction_table(transaction, TABLE_OWNERS);
    Account account = {0};
    int error = sealed_get(transaction->txn, table, VALUE_OF(owner), VALUE_OF(account), NULL);
    if (error == ERROR_BAD_RECORD || account.entries < removed.entries) {
        return MDB_CORRUPTED; /* a rebuilt file has its accounts counted anew */
    }
    if (error_unless(MDB_NOTFOUND, error)) {
        return error;
    }
    account = sum_of(account, added);
    account = (Account){account.entries - removed.entries, less(account.bytes, removed.bytes),
                        less(account.weight, removed.weight),
                        removed.generation ? removed.generation : account.generation};
    if (account.entries == 0) {
        return error_unless(MDB_NOTFOUND, mdb_del(transaction->txn, table, &VALUE_OF(owner), NULL));
    }
    return sealed_put(transaction->txn, table, VALUE_OF(owner), VALUE_OF(account));
}

int entries_add_to_account(Transaction *transaction, OwnerKey owner, Account added)
{
    return change_account(transaction, owner, added, (Account){0});
}

/* ---- Changes. A record that is not provably the entry's stays, until the file is rebuilt. ---- */

/* `version` gets that of its optimizer, unless it is damaged. */
static int remove_result(Transaction *transaction, const EntryKey *key, uint64_t number,
                         Account *removed, uint64_t *version)
{
    Result result;
    int error = entries_read_result(transaction, key, number, &result);
    if (error) {
        *removed = (Account){.entries = 1};
        return error_unless(ERROR_BAD_RECORD, error);
    }
    *removed = cost_of_result(key, &result);
    *version = result.fields.optimizer_version;
    return delete_record(transaction, number);
}

static int remove_original_if_unused(Transaction *transaction, const EntryKey *key, uint64_t number,
                                     Account *removed)
{
    EntryKey other;
    int error = first_of_ticket(transaction, key, &other);
    if (error != MDB_NOTFOUND) {
        return error;
    }
    Original original;
    if ((error = entries_read_original(transaction, key, number, &original))) {
        return error_unless(ERROR_BAD_RECORD, error);
    }
    *removed = sum_of(*removed, cost_of_original(key, &original));
    return delete_record(transaction, number);
}

int entries_remove(Transaction *transaction, const EntryKey *key)
{
    IndexValue value;
    Account removed = {0};
    uint64_t version;
    transaction->index_changes++;
    int error = entries_find(transaction, key, &value);
    error = error ? error : remove_result(transaction, key, value.result, &removed, &version);
    error = error ? error
                  : mdb_del(transaction->txn, transaction_table(transaction, TABLE_INDEX),
                            &VALUE_OF(*key), NULL);
    error = error ? error : remove_original_if_unused(transaction, key, value.original, &removed);
    removed.generation = transaction->now;
    return error ? error : change_account(transaction, key->owner, (Account){0}, removed);
}

/* The new entry inherits the old one's rank if that is higher. */
static int remove_replaced(Transaction *transaction, const FileEntry *entry, IndexValue *value,
                           Account *removed)
{
    IndexValue old;
    int error = entries_find(transaction, &entry->key, &old);
    if (error) {
        return error_unless(MDB_NOTFOUND, error);
    }
    value->last_use = record_better_use(value->last_use, old.last_use);
    uint64_t version = 0;
    error = remove_result(transaction, &entry->key, old.result, removed, &version);
    removed->generation = version == entry->result.fields.optimizer_version ? 0 : transaction->now;
    return error;
}

int entries_insert(Transaction *transaction, const FileEntry *entry)
{
    const EntryKey *key = &entry->key;
    IndexValue value = {.last_use = entry->last_use};
    Original known;
    int error = entries_find_original(transaction, key, &known, &value.original);
    bool adds_original = error == MDB_NOTFOUND;
    if (adds_original && !entry->original.module.bytes.data) {
        return ERROR_BAD_RECORD;
    }
    if (adds_original) {
        error = add_record(transaction, record_of_original(key, &entry->original), &value.original);
    }
    Account added = entries_cost(entry, adds_original);
    added.generation = transaction->now;
    Account removed = {0};
    error = error ? error : remove_replaced(transaction, entry, &value, &removed);
    error = error ? error
                  : add_record(transaction, record_of_result(key, &entry->result), &value.result);
    error = error ? error : put_index(transaction, key, &value, 0);
    return error ? error : change_account(transaction, key->owner, added, removed);
}

int entries_touch(Transaction *transaction, const EntryKey *key, LastUse use)
{
    IndexValue value;
    int error = entries_find(transaction, key, &value);
    if (error || record_rank(value.last_use) >= record_rank(use)) {
        return error_unless(MDB_NOTFOUND, error);
    }
    value.last_use = use;
    return put_index(transaction, key, &value, 0);
}

int entries_drop_damaged(Transaction *transaction, const EntryKey *key)
{
    FileEntry entry;
    IndexValue value;
    int error = entries_find_original(transaction, key, &entry.original, NULL);
    if (error == MDB_NOTFOUND || (!error && !record_content_is_sound(&entry.original.module))) {
        while (!(error = first_of_ticket(transaction, key, &entry.key))) {
            if ((error = entries_remove(transaction, &entry.key))) {
                return error;
            }
        }
    }
    error = error ? error : entries_find(transaction, key, &value);
    error = error ? error : entries_read(transaction, key, &value, &entry);
    if (error == ERROR_BAD_RECORD || (!error && !record_content_is_sound(&entry.result.code))) {
        return entries_remove(transaction, key);
    }
    return error_unless(MDB_NOTFOUND, error);
}
