/* Lookups in the committed file, through one read transaction that is renewed, not remade. */
#ifndef SPVCACHE_STORE_SNAPSHOT_H
#define SPVCACHE_STORE_SNAPSHOT_H

#include "store/database.h"

#include <sys/stat.h>

enum { SNAPSHOT_VERIFIED_SLOTS = 64 };

/* All zero is closed. */
typedef struct Snapshot {
    Tables tables;
    MDB_cursor *hashes;
    MDB_cursor *chunks;
    bool live; /* otherwise every lookup finds nothing */
    struct iovec *parts;
    size_t part_capacity;
    uint64_t verified[SNAPSHOT_VERIFIED_SLOTS]; /* ids of blobs that passed their checksum */
    int file;
    struct stat verified_as; /* the file when they did */
} Snapshot;

/* A record of the results table, and the bytes behind it, which are lent. */
typedef struct StoredResult {
    ResultRecord record;
    StoreBytes short_request;
    StoreBytes reason;
    StoreBytes application;
} StoredResult;

/* Moves to the newest commit, if there is a file to read. */
void snapshot_renew(Snapshot *snapshot, const Database *database);
void snapshot_rest(Snapshot *snapshot);
void snapshot_close(Snapshot *snapshot);

/* The ticket of the original with the key's owner and bytes, or 0. */
StoreTicket snapshot_find_module(Snapshot *snapshot, const StoreKey *key);
bool snapshot_find_ticket(const Snapshot *snapshot, uint32_t owner, StoreTicket ticket,
                          OriginalRecord *original);
bool snapshot_has_result(const Snapshot *snapshot, const ResultKey *key);
OwnerRecord snapshot_usage(const Snapshot *snapshot, uint32_t owner);

/* These give 0, MDB_NOTFOUND, or an error such as MDB_CORRUPTED. */
int snapshot_find_result(const Snapshot *snapshot, const ResultKey *key, StoredResult *result);
/* Its request, short or long, for the caller to free. */
int snapshot_copy_request(Snapshot *snapshot, const StoredResult *result, StoreBytes *request);
int snapshot_read_blob(Snapshot *snapshot, const Blob *blob, StoreParts *parts);
int snapshot_read_result(Snapshot *snapshot, const StoreKey *key, const ResultKey *result_key,
                         uint64_t optimizer_version, StoreHit *hit);

/* The bytes are checked, and the caller frees them. NULL for damage, or without memory. */
void *snapshot_copy_blob(Snapshot *snapshot, const Blob *blob);

#endif
