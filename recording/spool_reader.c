/* The launcher's end of the spool. */
#include "recording/spool_layout.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { KEEP_BYTES = 16 << 20 }; /* after so many, room is given back to the game */

typedef struct Listing {
    int folder;
    struct dirent **files; /* batches by their numbers */
    int count;
} Listing;

static int is_no_dot(const struct dirent *file)
{
    return file->d_name[0] != '.';
}

static Listing list(int folder)
{
    Listing listing = {.folder = folder};
    listing.count = scandirat(folder, ".", &listing.files, is_no_dot, versionsort);
    return listing;
}

static void free_listing(const Listing *listing)
{
    for (int i = 0; i < listing->count; i++)
        free(listing->files[i]);
    free(listing->files);
}

static int open_folder(const char *folder)
{
    return open(folder, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

int spool_remove(const char *folder)
{
    int fd = open_folder(folder);
    if (fd < 0)
        return errno;
    Listing listing = list(fd);
    for (int i = 0; i < listing.count; i++)
        unlinkat(fd, listing.files[i]->d_name, 0);
    free_listing(&listing);
    close(fd);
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

/* Returns the room that it takes, or 0 if its writer is not done with it or was killed. */
static uint64_t take_batch(int folder, const char *name, const SpoolReader *reader)
{
    int fd = openat(folder, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return 0;
    struct stat status;
    uint64_t size = 0;
    bool is_whole = pread(fd, &size, sizeof size, 0) == sizeof size && fstat(fd, &status) == 0 &&
                    size == (uint64_t)status.st_size;
    char *batch = is_whole ? malloc((size_t)size) : NULL;
    is_whole = batch && (uint64_t)pread(fd, batch, (size_t)size, 0) == size;
    close(fd);
    if (is_whole)
        take_entries(batch, (size_t)size, reader);
    free(batch);
    return is_whole ? spool_room_for(size) : 0;
}

/* Takes some batches from `first` on, and returns where to go on. */
static int drain_part(Spool *spool, const Listing *listing, int first, uint64_t last_number,
                      const SpoolReader *reader)
{
    uint64_t room = 0;
    int end = first;
    for (; end < listing->count && room < KEEP_BYTES; end++) {
        char *name = listing->files[end]->d_name;
        uint64_t number = strtoull(name, NULL, 10);
        uint64_t taken =
            number > 0 && number <= last_number ? take_batch(listing->folder, name, reader) : 0;
        if (taken == 0)
            *name = '\0';
        room += taken;
    }
    if (room > 0)
        reader->keep(reader->context);
    for (int i = first; i < end; i++)
        if (*listing->files[i]->d_name != '\0')
            unlinkat(listing->folder, listing->files[i]->d_name, 0);
    spool->shared->used -= room;
    return end;
}

void spool_drain(Spool *spool, const SpoolReader *reader)
{
    /* Room is given back only after keeping, so there is then nothing to wait for either. */
    int folder = spool->shared->used > 0 ? open_folder(spool->folder) : -1;
    if (folder < 0)
        return;
    flock(folder, LOCK_EX);
    /* What a batch relies on was whole before it got its number, and so is in the listing. */
    uint64_t last_number = spool->shared->batches;
    Listing listing = list(folder);
    for (int next = 0; next < listing.count;)
        next = drain_part(spool, &listing, next, last_number, reader);
    free_listing(&listing);
    close(folder);
}
