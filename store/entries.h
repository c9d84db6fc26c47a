/* Finding, adding and removing entries: all that keeps the index, records and accounts in step. */
#ifndef SPVCACHE_STORE_ENTRIES_H
#define SPVCACHE_STORE_ENTRIES_H

#include "store/database.h"
#include "store/record.h"

/* What one owner holds. */
typedef struct Account {
    uint64_t entries;
    uint64_t bytes;  /* as the statistics count them */
    uint64_t weight; /* about what they take in the file */
    uint64_t generation;
} Account;

typedef struct FileEntry {
    EntryKey key;
    LastUse last_use;
    Result result;
    Original original;
} FileEntry;

/* ---- Reading. What is read points into the file, and its content is not verified yet. ---- */

int entries_find(const Transaction *transaction, const EntryKey *key, IndexValue *value);

/* ERROR_BAD_RECORD unless the record is there, sound, and the key's. */
int entries_read_result(const Transaction *transaction, const EntryKey *key, uint64_t number,
                        Result *result);
int entries_read_original(const Transaction *transaction, const EntryKey *key, uint64_t number,
                          Original *original);
int entries_read(const Transaction *transaction, const EntryKey *key, const IndexValue *value,
                 FileEntry *entry);

/* Through any entry of the key's ticket. MDB_NOTFOUND if none leads to it. `number` may be NULL. */
int entries_find_original(const Transaction *transaction, const EntryKey *key, Original *original,
                          uint64_t *number);

/* Anything but 0 ends the walk, which returns that. */
typedef int EntryVisitor(void *context, const EntryKey *key, const IndexValue *value);

/* In order from `start`, over the keys that share its first `prefix` bytes. */
int entries_walk(const Transaction *transaction, EntryKey start, size_t prefix, EntryVisitor *visit,
                 void *context);

/* Zeros if there is none, or it is damaged. */
Account entries_account(const Transaction *transaction, OwnerKey owner);
Account entries_sum_accounts(const Transaction *transaction);

/* What an entry adds to its owner's account. */
Account entries_cost(const FileEntry *entry, bool with_original);

/* ---- Writing ---- */

/* Replaces any entry with that key. Its contents must be packed. If the original has no bytes and
 * is not in the file, this changes nothing and returns ERROR_BAD_RECORD. */
int entries_insert(Transaction *transaction, const FileEntry *entry);

/* The original goes with its last entry. */
int entries_remove(Transaction *transaction, const EntryKey *key);

/* Does nothing if the entry is gone, or ranks higher already. */
int entries_touch(Transaction *transaction, const EntryKey *key, LastUse use);

/* Removes the entry if it is damaged, and all those of its ticket if their original is. */
int entries_drop_damaged(Transaction *transaction, const EntryKey *key);

/* For filling a new file: both must come in the order of their keys. */
int entries_append_index(Transaction *transaction, const EntryKey *key, const IndexValue *value);
int entries_copy_record(Transaction *to, const Transaction *from, uint64_t number);
int entries_add_to_account(Transaction *transaction, OwnerKey owner, Account added);

#endif
