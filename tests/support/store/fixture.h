/* Stores in temporary folders, and entries whose bytes follow from a number. */
#ifndef SPVCACHE_TESTS_SUPPORT_STORE_FIXTURE_H
#define SPVCACHE_TESTS_SUPPORT_STORE_FIXTURE_H

#include "store/store.h"
#include "tests/support/support.h"

enum { KIB = 1 << 10, MIB = 1 << 20, ALICE = 1000, BOB = 1001 };

typedef struct Fixture {
    StoreConfig config;
    const char *file;
    Store *store;
    char message[STORE_MESSAGE_SIZE];
} Fixture;

/* The original and its result both have `size` bytes, at least 8, and together take about
 * twice that when they are packed. */
typedef struct Entry {
    uint32_t number;
    size_t size;
    uint32_t owner;      /* 0 means ALICE */
    const char *request; /* NULL means none */
    StoreUse use;
} Entry;

/* The key and result of an entry. Good until the next call. */
typedef struct Sample {
    StoreKey key;
    StoreResult result;
} Sample;

Fixture *fixture_create(uint64_t max_size); /* not opened yet */
Fixture *fixture_start(uint64_t max_size);
void fixture_open(Fixture *fixture);
void fixture_close(Fixture *fixture);
/* Kills a process that has the store open, and waits until the folder is free, as a daemon does. */
void fixture_kill(const Fixture *fixture, pid_t process);
void fixture_restart(Fixture *fixture);
void fixture_flush(Fixture *fixture);
StoreStats fixture_stats(Fixture *fixture, uint32_t owner);

Sample entry_sample(Entry entry);
StoreTicket entry_put(Fixture *fixture, Entry entry); /* waits out a backlog; asserts a ticket */
/* Puts `count` entries like `first`, numbered on from it. */
void entry_put_many(Fixture *fixture, Entry first, uint32_t count);
/* A hit must have the right bytes. */
bool entry_get(Fixture *fixture, Entry entry);
StoreLookup entry_get_by_ticket(Fixture *fixture, Entry entry, StoreTicket ticket);
/* How many of those are there. Looks as warm-up does, so recency stays as it is. */
uint32_t entry_count_present(Fixture *fixture, Entry first, uint32_t count);

bool bytes_equal(StoreBytes a, StoreBytes b);

#define ck_assert_same_ticket(a, b) ck_assert(store_same_ticket(a, b))
#define ck_assert_no_ticket(ticket) ck_assert(!store_has_ticket(ticket))

#endif
