/* The part that runs inside a game, which must come to no harm whatever the folder holds. */
#include "recording/spool.h"

#include "base/file.h"
#include "base/hash.h"
#include "recording/spool_layout.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

enum { FIRST_PROBES = 8, MOST_PROBES = 64, ENTRIES_PER_WRITE = 16, IDENTIFIERS_PER_READ = 256 };

static uint64_t now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;
}

/* A sandbox may have put a link in the place of the folder or of a file. */
static int open_folder(const char *folder)
{
    return open(folder, O_PATH | O_DIRECTORY | O_CLOEXEC | O_NOFOLLOW);
}

static int open_in(int folder, const char *name, int flags)
{
    return openat(folder, name, flags | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY, 0600);
}

static int open_file(const char *folder, const char *name, int flags)
{
    int parent = open_folder(folder);
    if (parent < 0)
        return -1;
    int fd = open_in(parent, name, flags);
    close(parent);
    return fd;
}

/* Going past the limit raises a signal. */
static bool may_write(uint64_t size)
{
    struct rlimit limit;
    return getrlimit(RLIMIT_FSIZE, &limit) == 0 && size <= limit.rlim_cur;
}

int spool_create(const char *folder, uint64_t room)
{
    if (!may_write(sizeof(SpoolShared)))
        return EFBIG;
    if (mkdir(folder, 0700) != 0)
        return errno;
    int fd = open_file(folder, SPOOL_KNOWN_FILE, O_WRONLY | O_CREAT | O_EXCL);
    int error = fd < 0 || ftruncate(fd, sizeof(SpoolShared)) != 0 ? errno : 0;
    SpoolHeader header = {SPOOL_VERSION, room, now_ms()};
    if (error == 0 && write(fd, &header, sizeof header) < 0)
        error = errno;
    if (fd >= 0)
        close(fd);
    if (error != 0)
        spool_remove(folder);
    return error;
}

/*
 * A store through the mapping might not get the space. Taking it lasts milliseconds, which the
 * launcher leaves to whoever opens the spool first: as a rule its drainer, while the game loads.
 */
static bool take_space(int fd, const struct stat *status)
{
    if ((uint64_t)status->st_blocks * 512 >= sizeof(SpoolShared))
        return true;
    int result;
    do
        result = fallocate(fd, FALLOC_FL_KEEP_SIZE, 0, sizeof(SpoolShared));
    while (result != 0 && errno == EINTR);
    return result == 0;
}

/* A shorter file means SIGBUS, and another user could shorten theirs at any time. */
static SpoolShared *map(int fd)
{
    struct stat status;
    uint64_t version = 0;
    if (fstat(fd, &status) != 0 || !S_ISREG(status.st_mode) || status.st_uid != geteuid() ||
        status.st_size != sizeof(SpoolShared) ||
        pread(fd, &version, sizeof version, 0) != sizeof version || version != SPOOL_VERSION ||
        !take_space(fd, &status))
        return NULL;
    void *memory = mmap(NULL, sizeof(SpoolShared), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

Spool *spool_open(const char *folder)
{
    int fd = folder ? open_file(folder, SPOOL_KNOWN_FILE, O_RDWR) : -1;
    if (fd < 0)
        return NULL;
    size_t size = strlen(folder) + 1;
    Spool *spool = malloc(sizeof *spool + size);
    SpoolShared *shared = spool ? map(fd) : NULL;
    close(fd);
    if (!shared) {
        free(spool);
        return NULL;
    }
    spool->shared = shared;
    memcpy(spool->folder, folder, size);
    return spool;
}

void spool_give_identifiers(const char *folder, const void *bytes, size_t size)
{
    int fd = size > 0 && may_write(size)
                 ? open_file(folder, SPOOL_IDENTIFIERS_FILE, O_WRONLY | O_CREAT | O_EXCL)
                 : -1;
    if (fd < 0)
        return;
    file_write(fd, bytes, size);
    close(fd);
}

/* Processes that meet here all do the work, so that none waits for another. */
static void learn_given_identifiers(Spool *spool)
{
    int folder = open_folder(spool->folder);
    int fd = open_in(folder, SPOOL_IDENTIFIERS_FILE, O_RDONLY);
    for (int i = 0; fd >= 0 && i < SPOOL_IDENTIFIERS / IDENTIFIERS_PER_READ; i++) {
        SpoolIdentifier some[IDENTIFIERS_PER_READ];
        ssize_t size = read(fd, some, sizeof some);
        if (size <= 0)
            break;
        for (size_t j = 0; j < (size_t)size / sizeof *some; j++)
            spool_learn_identifier(spool, some[j]);
    }
    if (fd >= 0) {
        unlinkat(folder, SPOOL_IDENTIFIERS_FILE, 0);
        close(fd);
    }
    if (folder >= 0)
        close(folder);
}

void spool_prepare(Spool *spool)
{
    learn_given_identifiers(spool);
    madvise(spool->shared, offsetof(SpoolShared, keys), MADV_POPULATE_READ);
}

void spool_close(Spool *spool)
{
    if (spool)
        munmap(spool->shared, sizeof *spool->shared);
    free(spool);
}

uint32_t spool_milliseconds(const Spool *spool)
{
    uint64_t elapsed = now_ms() - spool->shared->header.start;
    return elapsed < UINT32_MAX ? (uint32_t)elapsed : UINT32_MAX;
}

enum { ABSENT = -1, CROWDED = -2 };

/* The key's place, or one of those two. Keys are hashes already. */
static int find_place(_Atomic uint64_t *table, int capacity, unsigned probes, uint64_t key,
                      bool claims)
{
    for (uint64_t probe = 0; key != 0 && probe < probes; probe++) {
        int place = (int)((key + probe) & (uint64_t)(capacity - 1));
        uint64_t held = table[place];
        if (held == 0 && !claims)
            return ABSENT;
        if ((held == 0 && atomic_compare_exchange_strong(&table[place], &held, key)) || held == key)
            return place;
    }
    return CROWDED;
}

static bool find_key(SpoolShared *shared, uint64_t key, bool claims)
{
    int place = find_place(shared->first_keys, SPOOL_FIRST_KEYS, FIRST_PROBES, key, claims);
    if (place == CROWDED)
        place = find_place(shared->keys, SPOOL_KEYS, MOST_PROBES, key, claims);
    return place >= 0;
}

uint64_t spool_use_key(ObjectId device, ObjectId pipeline)
{
    return hash_bytes(device, &pipeline, sizeof pipeline);
}

bool spool_knows(const Spool *spool, uint64_t key)
{
    return find_key(spool->shared, key, false);
}

void spool_learn(Spool *spool, uint64_t key)
{
    find_key(spool->shared, key, true);
}

void spool_learn_identifier(Spool *spool, SpoolIdentifier identifier)
{
    int place = find_place(spool->shared->identifiers, SPOOL_IDENTIFIERS, MOST_PROBES,
                           identifier.hash, true);
    if (place >= 0)
        spool->shared->identified[place] = identifier.code;
}

ObjectId spool_find_identifier(const Spool *spool, uint64_t hash)
{
    int place = find_place(spool->shared->identifiers, SPOOL_IDENTIFIERS, MOST_PROBES, hash, false);
    return place >= 0 ? spool->shared->identified[place] : 0;
}

/* Memory takes all of a write or is full, so a short one is not continued. */
static bool write_batch(int fd, uint64_t size, const SpoolEntry *entries, size_t count)
{
    static const uint64_t zeros;
    SpoolEntryHeader headers[ENTRIES_PER_WRITE];
    struct iovec parts[1 + 3 * ENTRIES_PER_WRITE] = {{&size, sizeof size}};
    int used = 1;
    uint64_t expected = sizeof size;
    for (size_t i = 0; i < count; i++) {
        const SpoolEntry *entry = &entries[i];
        SpoolEntryHeader *header = &headers[i % ENTRIES_PER_WRITE];
        *header = (SpoolEntryHeader){entry->id, entry->type, entry->size};
        parts[used++] = (struct iovec){header, sizeof *header};
        parts[used++] = (struct iovec){(void *)entry->bytes, entry->size};
        parts[used++] = (struct iovec){(void *)&zeros, -entry->size % 8};
        expected += spool_entry_size(entry->size);
        if (i + 1 < count && (i + 1) % ENTRIES_PER_WRITE != 0)
            continue;
        if ((uint64_t)writev(fd, parts, used) != expected)
            return false;
        used = 0;
        expected = 0;
    }
    return true;
}

typedef struct Batch {
    uint64_t number;
    uint64_t size;
    const SpoolEntry *entries;
    size_t count;
} Batch;

static void copy_batch(char *slot, const Batch *batch)
{
    slot = mempcpy(slot, &batch->size, sizeof batch->size);
    for (const SpoolEntry *entry = batch->entries; entry < batch->entries + batch->count; entry++) {
        SpoolEntryHeader header = {entry->id, entry->type, entry->size};
        memcpy(mempcpy(slot, &header, sizeof header), entry->bytes, entry->size);
        slot += spool_entry_size(entry->size);
    }
}

/* All of them, or none. */
static bool take_slots(_Atomic uint64_t *states, size_t count)
{
    size_t taken = 0;
    while (taken < count &&
           atomic_compare_exchange_strong(&states[taken], &(uint64_t){0}, SPOOL_SLOT_TAKEN))
        taken++;
    for (size_t i = 0; taken < count && i < taken; i++)
        states[i] = 0;
    return taken == count;
}

static bool put_in_slots(SpoolShared *shared, const Batch *batch)
{
    if (spool_slots_for(batch->size) > SPOOL_MOST_SLOTS_EACH)
        return false;
    size_t count = (size_t)spool_slots_for(batch->size);
    size_t first = atomic_fetch_add(&shared->turn, count) % SPOOL_SLOTS;
    if (first + count > SPOOL_SLOTS || !take_slots(&shared->states[first], count))
        return false;
    copy_batch(&shared->slots[first * SPOOL_SLOT_SIZE], batch);
    shared->states[first] = batch->number;
    return true;
}

static bool put_in_file(const char *folder, const Batch *batch)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%" PRIu64, folder, batch->number);
    int fd =
        may_write(batch->size) ? open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600) : -1;
    if (fd < 0)
        return false;
    bool is_whole = write_batch(fd, batch->size, batch->entries, batch->count);
    close(fd);
    if (!is_whole)
        unlink(path);
    return is_whole;
}

static void learn_entry(Spool *spool, const SpoolEntry *entry)
{
    if (entry->type == SPOOL_USE)
        spool_learn(spool, spool_use_key(((const SpoolUse *)entry->bytes)->device, entry->id));
    else if (entry->type != SPOOL_ENVIRONMENT)
        spool_learn(spool, entry->id);
}

bool spool_add(Spool *spool, const SpoolEntry *entries, size_t count)
{
    uint64_t size = sizeof size;
    for (size_t i = 0; i < count; i++)
        size += spool_entry_size(entries[i].size);
    uint64_t room = spool_room_for(size);
    bool fits = atomic_fetch_add(&spool->shared->used, room) + room <= spool->shared->header.room;
    /* Its number is taken after the caller has learned what it may rely on, which orders batches.
     */
    Batch batch = {++spool->shared->batches, size, entries, count};
    if (!fits || !(put_in_slots(spool->shared, &batch) || put_in_file(spool->folder, &batch))) {
        spool->shared->used -= room;
        return false;
    }
    for (size_t i = 0; i < count; i++)
        learn_entry(spool, &entries[i]);
    return true;
}
