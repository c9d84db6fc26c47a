/* Stores in temporary folders, and entries whose bytes follow from a number. */
#include "tests/support/store/fixture.h"

#include "store/digest.h"
#include "tests/support/rng.h"

#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

enum { MAX_ENTRY_SIZE = 8 * MIB };

Fixture *fixture_create(uint64_t max_size)
{
    Fixture *fixture = test_alloc(sizeof *fixture);
    fixture->config = (StoreConfig){.directory = test_temp_dir(),
                                    .max_size = max_size,
                                    .optimizer_version = 1,
                                    .state_directory = test_temp_dir()};
    fixture->file = test_format("%s/cache.mdb", fixture->config.directory);
    return fixture;
}

Fixture *fixture_start(uint64_t max_size)
{
    Fixture *fixture = fixture_create(max_size);
    fixture_open(fixture);
    ck_assert_str_eq(fixture->message, "");
    return fixture;
}

void fixture_open(Fixture *fixture)
{
    StoreOpenStatus status = store_open(&fixture->config, &fixture->store, fixture->message);
    ck_assert_msg(status == STORE_OPENED, "%s", fixture->message);
}

void fixture_kill(const Fixture *fixture, pid_t process)
{
    kill(process, SIGKILL);
    ck_assert_int_eq(test_wait(process), 128 + SIGKILL);
    /* A child that it had just started to check the file holds the lock for a moment longer. */
    int folder = open(fixture->config.directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    ck_assert_int_eq(flock(folder, LOCK_EX), 0);
    close(folder);
}

void fixture_close(Fixture *fixture)
{
    store_close(fixture->store);
    fixture->store = NULL;
}

void fixture_restart(Fixture *fixture)
{
    fixture_close(fixture);
    fixture_open(fixture);
}

void fixture_flush(Fixture *fixture)
{
    store_flush(fixture->store);
}

StoreStats fixture_stats(Fixture *fixture, uint32_t owner)
{
    StoreStats stats;
    store_stats(fixture->store, owner, &stats);
    return stats;
}

/* Noise grows when it is packed, so some words are zero. */
static StoreBytes fill(uint64_t *words, size_t size, uint64_t seed)
{
    Rng rng = {seed};
    for (size_t i = 0; i * sizeof *words < size; i++) {
        words[i] = i % 64 < 56 ? rng_bits(&rng) : 0;
    }
    return (StoreBytes){words, size};
}

Sample entry_sample(Entry entry)
{
    static uint64_t module[MAX_ENTRY_SIZE / sizeof(uint64_t)];
    static uint64_t code[MAX_ENTRY_SIZE / sizeof(uint64_t)];
    StoreKey key = {
        .owner = entry.owner ? entry.owner : ALICE,
        .module = fill(module, entry.size, entry.number),
        .request = {entry.request, entry.request ? strlen(entry.request) : 0},
    };
    key.hash = store_hash(module, entry.size);
    uint64_t seed = digest_extend(entry.number + key.owner, key.request.data, key.request.size);
    return (Sample){key, {.outcome = STORE_OPTIMIZED, .code = fill(code, entry.size, seed)}};
}

StoreTicket entry_put(Fixture *fixture, Entry entry)
{
    while (store_backlogged(fixture->store)) {
        usleep(1000);
    }
    Sample sample = entry_sample(entry);
    StoreTicket ticket = store_put(fixture->store, &sample.key, &sample.result, entry.use);
    if (!store_has_ticket(ticket)) {
        ck_abort_msg("entry %u was dropped", entry.number);
    }
    return ticket;
}

void entry_put_many(Fixture *fixture, Entry first, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++, first.number++) {
        entry_put(fixture, first);
    }
}

bool bytes_equal(StoreBytes a, StoreBytes b)
{
    return a.size == b.size && memcmp(a.data, b.data, a.size) == 0;
}

static StoreLookup get(Fixture *fixture, const Sample *sample, StoreUse use)
{
    StoreHit hit;
    StoreLookup lookup = store_get(fixture->store, &sample->key, use, &hit);
    if (lookup == STORE_HIT && !bytes_equal(hit.code, sample->result.code)) {
        ck_abort_msg("a hit has the wrong bytes");
    }
    if (lookup == STORE_HIT && hit.module_size != sample->result.code.size) {
        ck_abort_msg("a hit gives %zu bytes as its original's size", hit.module_size);
    }
    return lookup;
}

bool entry_get(Fixture *fixture, Entry entry)
{
    Sample sample = entry_sample(entry);
    return get(fixture, &sample, entry.use) == STORE_HIT;
}

StoreLookup entry_get_by_ticket(Fixture *fixture, Entry entry, StoreTicket ticket)
{
    Sample sample = entry_sample(entry);
    sample.key = (StoreKey){sample.key.owner, .ticket = ticket, .request = sample.key.request};
    return get(fixture, &sample, entry.use);
}

uint32_t entry_count_present(Fixture *fixture, Entry first, uint32_t count)
{
    uint32_t present = 0;
    first.use = STORE_USE_WARM_UP;
    for (uint32_t i = 0; i < count; i++, first.number++) {
        present += entry_get(fixture, first);
    }
    return present;
}
