/* The store with failing calls: no wrong entry, no loss of a sound file, and storing resumes. */
#include "store/deny.h"
#include "store/selection.h"
#include "tests/inject/inject.h"
#include "tests/support/store/fixture.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { OLD_COUNT = 3, NEW_COUNT = 3, FILLER_COUNT = 12 };

static const Entry old_entries = {.number = 100, .size = 5000};
static const Entry new_entries = {.number = 200, .size = 9000, .request = "variant"};
static const Entry bobs = {.number = 300, .size = 5000, .owner = BOB};
static const Entry fillers = {.number = 400, .size = 64 * KIB};
static const Entry afterwards = {.number = 500, .size = 100};
static const Entry denied = {.number = 600, .size = 3000};

static Fixture *fixture;

static int remove_below(const char *path, const struct stat *info, int kind, struct FTW *walk)
{
    (void)info, (void)kind;
    return walk->level > 0 ? remove(path) : 0;
}

static void empty_folder(uint64_t max_size)
{
    EXPECT(nftw(fixture->config.directory, remove_below, 4, FTW_DEPTH | FTW_PHYS) == 0);
    EXPECT(nftw(fixture->config.state_directory, remove_below, 4, FTW_DEPTH | FTW_PHYS) == 0);
    fixture->config.max_size = max_size;
}

/* Leaves the store open, with some entries on disk. */
static void start_filled(uint64_t max_size)
{
    empty_folder(max_size);
    fixture_open(fixture);
    entry_put_many(fixture, old_entries, OLD_COUNT);
    fixture_flush(fixture);
}

static bool try_open(void)
{
    bool opened = store_open(&fixture->config, &fixture->store, fixture->message) == STORE_OPENED;
    EXPECT(opened || (fault_fired() && fixture->message[0] != '\0'));
    return opened;
}

/* True if the store says that all of them are on disk. */
static bool try_to_store(Entry entry, uint32_t count)
{
    uint64_t dropped = fixture_stats(fixture, ALICE).dropped;
    for (uint32_t i = 0; i < count; i++, entry.number++) {
        Sample sample = entry_sample(entry);
        StoreTicket ticket = store_put(fixture->store, &sample.key, &sample.result, entry.use);
        EXPECT((store_has_ticket(ticket) &&
                entry_get_by_ticket(fixture, entry, ticket) == STORE_HIT) ||
               fault_fired());
    }
    bool flushed = store_flush(fixture->store);
    StoreStats stats = fixture_stats(fixture, ALICE);
    EXPECT(flushed || stats.problem[0] != '\0');
    bool stored = flushed && stats.dropped == dropped;
    EXPECT(stored || fault_fired());
    return stored;
}

/* Ends the fault. The same store must store again, and the file must open as it is. */
static void recover(void)
{
    fault_end();
    if (!fixture->store)
        fixture_open(fixture);
    fixture_flush(fixture);
    EXPECT(try_to_store(afterwards, 1));
    StoreStats stats = fixture_stats(fixture, ALICE);
    EXPECT(stats.problem[0] == '\0');
    fixture_restart(fixture);
    EXPECT(fixture->message[0] == '\0');
    EXPECT(entry_get(fixture, afterwards));
}

static uint32_t present(Entry first, uint32_t count)
{
    return entry_count_present(fixture, first, count);
}

/* Alice must have no entry beside those that were found right, and the one from recover. */
static void finish(uint32_t found)
{
    StoreStats stats = fixture_stats(fixture, ALICE);
    EXPECT(stats.entries == found + 1);
    EXPECT(stats.damaged == 0);
    fixture_close(fixture);
}

static void run_create(void)
{
    empty_folder(16 * MIB);
    fault_begin();
    bool stored = try_open() && try_to_store(new_entries, 1);
    recover();
    EXPECT(present(new_entries, 1) || !stored);
    finish(present(new_entries, 1));
}

static void run_open_and_get(void)
{
    start_filled(16 * MIB);
    fixture_close(fixture);
    fault_begin();
    if (try_open()) {
        EXPECT(entry_get(fixture, old_entries) || fault_fired());
        EXPECT(present(old_entries, OLD_COUNT) == OLD_COUNT || fault_fired());
    }
    recover();
    EXPECT(present(old_entries, OLD_COUNT) == OLD_COUNT);
    finish(OLD_COUNT);
}

static void commit_and(bool closes)
{
    start_filled(16 * MIB);
    fault_begin();
    bool stored = try_to_store(new_entries, NEW_COUNT);
    if (closes) {
        entry_get(fixture, old_entries);
        fixture_close(fixture);
    }
    recover();
    EXPECT(present(old_entries, OLD_COUNT) == OLD_COUNT);
    EXPECT(present(new_entries, NEW_COUNT) == NEW_COUNT || !stored);
    finish(OLD_COUNT + present(new_entries, NEW_COUNT));
}

static void run_commit(void)
{
    commit_and(false);
}

static void run_close(void)
{
    commit_and(true);
}

static void finish_within_cap(void)
{
    EXPECT(fixture_stats(fixture, ALICE).file_size <= MIB + MIB / 10);
    finish(present(old_entries, OLD_COUNT) + present(fillers, FILLER_COUNT));
}

static void run_eviction(void)
{
    enum { FITTING = 7 };
    start_filled(MIB);
    entry_put_many(fixture, fillers, FITTING);
    fixture_flush(fixture);
    uint64_t evictions = fixture_stats(fixture, ALICE).evictions;
    Entry last = fillers;
    last.number += FITTING;
    fault_begin();
    bool stored = try_to_store(last, 1);
    EXPECT(!stored || fixture_stats(fixture, ALICE).evictions > evictions);
    recover();
    EXPECT(present(last, 1) || !stored);
    finish_within_cap();
}

static void run_lowered_cap(void)
{
    start_filled(16 * MIB);
    entry_put_many(fixture, fillers, FILLER_COUNT);
    fixture_close(fixture);
    fixture->config.max_size = MIB;
    fault_begin();
    if (try_open())
        fixture_flush(fixture);
    recover();
    fixture_flush(fixture);
    EXPECT(present(fillers, FILLER_COUNT) > 0);
    finish_within_cap();
}

/* Alone, the file is replaced by an empty one; with another owner, by a compact copy. */
static void clear_beside(uint32_t others)
{
    start_filled(16 * MIB);
    entry_put_many(fixture, bobs, others);
    fixture_flush(fixture);
    fault_begin();
    uint64_t removed;
    bool cleared = store_clear(fixture->store, ALICE, &removed);
    EXPECT(cleared ? removed == OLD_COUNT : fault_fired());
    EXPECT(cleared || fixture_stats(fixture, ALICE).problem[0] != '\0');
    recover();
    EXPECT(present(bobs, others) == others);
    EXPECT(present(old_entries, OLD_COUNT) == 0 || !cleared);
    finish(present(old_entries, OLD_COUNT));
}

static void run_clear(void)
{
    clear_beside(0);
}

static void run_compaction(void)
{
    clear_beside(2);
}

static void run_removal(void)
{
    start_filled(16 * MIB);
    StoreSelection selection = {.owner = ALICE, .used_before = UINT64_MAX};
    fault_begin();
    bool removed = store_remove(fixture->store, &selection);
    EXPECT(removed ? selection.count == OLD_COUNT : fault_fired() && selection.message[0] != '\0');
    recover();
    EXPECT(present(old_entries, OLD_COUNT) == 0 || !removed);
    finish(present(old_entries, OLD_COUNT));
}

/* ---- The deny list ---- */

#define NOTE "flickers"

static StoreDenial denial_of(Entry entry)
{
    StoreKey key = entry_sample(entry).key;
    return (StoreDenial){key.owner, key.hash, .module = key.module, .text = {NOTE, strlen(NOTE)}};
}

typedef void DenyCall(Store *, const StoreDenial *, StoreDenyResult *);

static bool try_denial(DenyCall *call, StoreDenial denial)
{
    StoreDenyResult result = {0};
    call(fixture->store, &denial, &result);
    bool done = result.status == STORE_DENY_DONE;
    EXPECT(done || (fault_is_error() && result.message[0] != '\0'));
    EXPECT(call != store_deny_get || !done ||
           bytes_equal((StoreBytes){result.module, result.module_size}, denial.module));
    free(result.module);
    return done;
}

static bool is_denied(void)
{
    StoreDenial denial = denial_of(denied);
    return store_is_denied(fixture->store, ALICE, &denial.hash);
}

static bool count_whole(void *count, const StoreDenial *denial)
{
    *(int *)count += denial->module.size == denied.size && denial->text.size == strlen(NOTE);
    return true;
}

/* What was in force once the fault was over is so after a restart, with its note and original. */
static void finish_denial(bool expected)
{
    recover();
    EXPECT(is_denied() == expected);
    int whole = 0;
    StoreDenyResult result = {0};
    store_deny_list(fixture->store, ALICE, count_whole, &whole, &result);
    EXPECT(whole == expected);
    EXPECT(!expected || try_denial(store_deny_get, denial_of(denied)));
    finish(OLD_COUNT);
}

static void start_denied(void)
{
    start_filled(16 * MIB);
    try_denial(store_deny_add, denial_of(denied));
}

static void run_deny(void)
{
    start_filled(16 * MIB);
    fault_begin();
    bool added = try_denial(store_deny_add, denial_of(denied));
    EXPECT(is_denied() || !added);
    finish_denial(is_denied());
}

static void run_deny_again(void)
{
    start_denied();
    fault_begin();
    StoreDenial by_hash = {.owner = ALICE, .hash = denial_of(denied).hash};
    try_denial(store_deny_add, by_hash);
    try_denial(store_deny_get, denial_of(denied));
    finish_denial(true);
}

static void run_lift(void)
{
    start_denied();
    fault_begin();
    bool lifted = try_denial(store_deny_remove, denial_of(denied));
    EXPECT(!is_denied() || !lifted);
    finish_denial(is_denied());
}

static void run_load_denials(void)
{
    start_denied();
    fixture_close(fixture);
    fault_begin();
    bool opened = try_open();
    EXPECT(!opened || is_denied() || fixture->message[0] != '\0');
    fault_end();
    if (opened) {
        fixture_flush(fixture);
        EXPECT(is_denied());
        EXPECT(try_denial(store_deny_get, denial_of(denied)));
    }
    finish_denial(true);
}

static const Scenario scenarios[] = {
    {"create", run_create, "open flock mmap pwrite pthread_create", 100, 7},
    {"open and get", run_open_and_get, "pread mmap calloc malloc fstatat", 80, 1},
    {"commit", run_commit, "malloc lseek writev pwrite fdatasync", 50, 3},
    {"close", run_close, "malloc writev pwrite fdatasync", 50, 7},
    {"eviction", run_eviction, "malloc writev pwrite fdatasync", 100, 61},
    {"clear", run_clear, "unlinkat open mmap", 80, 7},
    {"compaction", run_compaction, "open mmap writev fdatasync renameat", 100, 11},
    {"removal", run_removal, "malloc writev pwrite fdatasync", 20, 7},
    {"deny", run_deny, "calloc mkdirat openat write fsync renameat", 20, 1},
    {"deny again", run_deny_again, "malloc pread write renameat", 20, 1},
    {"lift", run_lift, "unlinkat fsync", 5, 1},
    {"load denials", run_load_denials, "openat readdir calloc", 100, 5},
    {"a lowered cap", run_lowered_cap, "writev renameat pthread_create", 100, 211},
};

START_TEST(store_survives_each_failed_call)
{
    fixture = fixture_create(MIB);
    sweep(&scenarios[_i]);
}
END_TEST

/* With no flush to prompt it. */
START_TEST(dropped_puts_make_the_store_open_its_file_again)
{
    fixture = fixture_create(MIB);
    calls_arm(&(InjectedFault){"EIO", CALL_DOES_IO, EIO, true}, 0);
    StoreOpenStatus status = store_open(&fixture->config, &fixture->store, fixture->message);
    calls_disarm();
    ck_assert_int_eq(status, STORE_OPENED);
    ck_assert_contains(fixture->message, "nothing is being stored");
    Sample sample = entry_sample(afterwards);
    while (!store_has_ticket(
        store_put(fixture->store, &sample.key, &sample.result, STORE_USE_APPLICATION)))
        usleep(10000);
    fixture_restart(fixture);
    ck_assert(entry_get(fixture, afterwards));
    fixture_close(fixture);
}
END_TEST

static const InjectedFault signs_of_damage[] = {
    {"a write from past LMDB's buffer", CALL_TRANSFERS, EFAULT, false},
    {"a write at an offset that no file has", CALL_TRANSFERS, EINVAL, false},
};

START_TEST(a_write_that_only_damage_explains_has_the_file_rebuilt)
{
    fixture = fixture_create(MIB);
    start_filled(16 * MIB);
    calls_arm(&signs_of_damage[_i], 0);
    Sample sample = entry_sample(new_entries);
    store_put(fixture->store, &sample.key, &sample.result, STORE_USE_APPLICATION);
    bool flushed = store_flush(fixture->store);
    calls_disarm();
    ck_assert(fault_fired() && flushed);
    fixture_restart(fixture);
    ck_assert_uint_eq(present(old_entries, OLD_COUNT), OLD_COUNT);
    ck_assert(entry_get(fixture, new_entries));
    fixture_close(fixture);
}
END_TEST

TCase *store_case(void)
{
    TCase *tcase = test_case("store");
    tcase_add_loop_test(tcase, store_survives_each_failed_call, 0, TEST_COUNT(scenarios));
    tcase_add_test(tcase, dropped_puts_make_the_store_open_its_file_again);
    tcase_add_loop_test(tcase, a_write_that_only_damage_explains_has_the_file_rebuilt, 0,
                        TEST_COUNT(signs_of_damage));
    return tcase;
}
