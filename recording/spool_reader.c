/* The launcher's end of the spool. */
#include "recording/spool.h"
#include "recording/spool_layout.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { KEEP_BYTES = 16 << 20 }; /* after so many, room is given back to the game */

enum { IN_FILE = -1 };

typedef struct Place {
    uint64_t number; /* of the batch; 0 if it is to stay */
    int slot;        /* the first of its run, or IN_FILE */
    uint64_t size;   /* once it has been read */
} Place;

typedef struct Drain {
    SpoolShared *shared;
    const SpoolReader *reader;
    int folder;
    Place *places; /* by number */
    size_t count;
} Drain;

typedef struct BatchName {
    char text[24];
} BatchName;

static BatchName name_of(Place place)
{
    BatchName name;
    snprintf(name.text, sizeof name.text, "%" PRIu64, place.number);
    return name;
}

static int open_folder(const char *folder)
{
    return open(folder, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

int spool_remove(const char *folder)
{
    int fd = open_folder(folder);
    DIR *files = fd >= 0 ? fdopendir(fd) : NULL;
    if (!files) {
        int error = errno;
        if (fd >= 0)
            close(fd);
        return error;
    }
    for (const struct dirent *file; (file = readdir(files));)
        unlinkat(fd, file->d_name, 0);
    closedir(files);
    return rmdir(folder) == 0 ? 0 : errno;
}

SpoolIdentifier *spool_list_identifiers(const Spool *spool, size_t *count)
{
    SpoolIdentifier *all = calloc(SPOOL_IDENTIFIERS, sizeof *all);
    *count = 0;
    for (size_t i = 0; all && i < SPOOL_IDENTIFIERS; i++) {
        ObjectId code = spool->shared->identified[i];
        if (code != 0)
            all[(*count)++] = (SpoolIdentifier){spool->shared->identifiers[i], code};
    }
    return all;
}

static void take_entries(const char *batch, size_t size, const SpoolReader *reader)
{
    for (size_t at = sizeof(uint64_t); size - at >= sizeof(SpoolEntryHeader);) {
        const SpoolEntryHeader *header = (const void *)(batch + at);
        if (spool_entry_size(header->size) > size - at)
            return;
        reader->take(reader->context,
                     &(SpoolEntry){header->id, header->type, header->size, header + 1});
        at += (size_t)spool_entry_size(header->size);
    }
}

/* For the caller to free. NULL if its writer is not done with it, or was killed. */
static uint64_t *read_file(int folder, Place place, uint64_t *size)
{
    int fd = openat(folder, name_of(place).text, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return NULL;
    struct stat status;
    bool is_whole = pread(fd, size, sizeof *size, 0) == sizeof *size && fstat(fd, &status) == 0 &&
                    *size == (uint64_t)status.st_size;
    uint64_t *batch = is_whole ? malloc((size_t)*size) : NULL;
    is_whole = batch && (uint64_t)pread(fd, batch, (size_t)*size, 0) == *size;
    close(fd);
    if (is_whole)
        return batch;
    free(batch);
    return NULL;
}

/* A copy, which a game that runs wild cannot change while it is checked. */
static uint64_t *read_slots(const SpoolShared *shared, size_t first, uint64_t *size)
{
    const char *start = &shared->slots[first * SPOOL_SLOT_SIZE];
    memcpy(size, start, sizeof *size);
    bool fits = *size >= sizeof *size && *size <= (SPOOL_SLOTS - first) * SPOOL_SLOT_SIZE;
    uint64_t *batch = fits ? malloc((size_t)*size) : NULL;
    return batch ? memcpy(batch, start, (size_t)*size) : NULL;
}

/* False if it is not whole. */
static bool take_batch(const Drain *drain, Place *place)
{
    uint64_t *batch = place->slot == IN_FILE
                          ? read_file(drain->folder, *place, &place->size)
                          : read_slots(drain->shared, (size_t)place->slot, &place->size);
    if (!batch)
        return false;
    take_entries((const char *)batch, (size_t)place->size, drain->reader);
    free(batch);
    return true;
}

static void remove_batch(const Drain *drain, Place place)
{
    if (place.slot == IN_FILE) {
        unlinkat(drain->folder, name_of(place).text, 0);
        return;
    }
    for (size_t i = 0; i < spool_slots_for(place.size); i++)
        drain->shared->states[(size_t)place.slot + i] = 0;
}

/* Takes some batches from `first` on, and returns where to go on. */
static size_t drain_part(const Drain *drain, size_t first)
{
    uint64_t room = 0;
    size_t end = first;
    for (; end < drain->count && room < KEEP_BYTES; end++) {
        Place *place = &drain->places[end];
        if (take_batch(drain, place))
            room += spool_room_for(place->size);
        else
            place->number = 0;
    }
    if (room > 0)
        drain->reader->keep(drain->reader->context);
    for (size_t i = first; i < end; i++)
        if (drain->places[i].number != 0)
            remove_batch(drain, drain->places[i]);
    drain->shared->used -= room;
    return end;
}

static void add_place(Drain *drain, Place place, uint64_t last_number)
{
    if (drain->places && place.number > 0 && place.number <= last_number)
        drain->places[drain->count++] = place;
}

static int compare_places(const void *left, const void *right)
{
    uint64_t a = ((const Place *)left)->number;
    uint64_t b = ((const Place *)right)->number;
    return (a > b) - (a < b);
}

static void list_places(Drain *drain)
{
    /* What a batch relies on was whole before it got its number, and so is found too. */
    uint64_t last_number = drain->shared->batches;
    struct dirent **files = NULL;
    int file_count = scandirat(drain->folder, ".", &files, NULL, NULL);
    if (file_count < 0)
        return;
    drain->places = calloc((size_t)file_count + SPOOL_SLOTS, sizeof *drain->places);
    for (int i = 0; i < file_count; i++) {
        add_place(drain, (Place){strtoull(files[i]->d_name, NULL, 10), .slot = IN_FILE},
                  last_number);
        free(files[i]);
    }
    free(files);
    for (int i = 0; i < SPOOL_SLOTS; i++)
        add_place(drain, (Place){drain->shared->states[i], .slot = i}, last_number);
    if (drain->places)
        qsort(drain->places, drain->count, sizeof *drain->places, compare_places);
}

void spool_drain(Spool *spool, const SpoolReader *reader)
{
    /* Room is given back only after keeping, so there is then nothing to wait for either. */
    if (spool->shared->used == 0)
        return;
    Drain drain = {spool->shared, reader, .folder = open_folder(spool->folder)};
    if (drain.folder < 0)
        return;
    flock(drain.folder, LOCK_EX);
    list_places(&drain);
    for (size_t next = 0; next < drain.count;)
        next = drain_part(&drain, next);
    free(drain.places);
    close(drain.folder);
}
