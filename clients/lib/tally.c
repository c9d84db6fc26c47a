/* Maps a tally into a program, which must come to no harm whatever the path names. */
#include "clients/lib/tally.h"

#include <fcntl.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* A shorter file means SIGBUS, and another user could shorten theirs at any time. */
static bool is_tally(int fd)
{
    struct stat status;
    uint64_t version = 0;
    return fstat(fd, &status) == 0 && S_ISREG(status.st_mode) && status.st_uid == geteuid() &&
           status.st_size == sizeof(Tally) &&
           pread(fd, &version, sizeof version, 0) == sizeof version && version == TALLY_VERSION;
}

Tally *tally_open(const char *path)
{
    if (!path)
        return NULL;
    bool is_own = strncmp(path, TALLY_OWN_FILES, strlen(TALLY_OWN_FILES)) == 0;
    int fd = open(path, O_RDWR | O_CLOEXEC | O_NONBLOCK | O_NOCTTY | (is_own ? 0 : O_NOFOLLOW));
    if (fd < 0)
        return NULL;
    void *memory = MAP_FAILED;
    if (is_tally(fd))
        memory = mmap(NULL, sizeof(Tally), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    close(fd);
    return memory == MAP_FAILED ? NULL : memory;
}

void tally_add(Tally *tally, TallyCounter counter, uint64_t amount)
{
    if (tally)
        atomic_fetch_add_explicit(&tally->counters[counter], amount, memory_order_relaxed);
}

void tally_add_unknown(Tally *tally, uint32_t structure, uint32_t amount)
{
    for (int i = 0; tally && structure != 0 && i < TALLY_STRUCTURES; i++) {
        uint64_t held = 0;
        if (atomic_compare_exchange_strong(&tally->structures[i], &held,
                                           (uint64_t)structure << 32) ||
            held >> 32 == structure) {
            tally->structures[i] += amount;
            return;
        }
    }
}

void tally_close(Tally *tally)
{
    if (tally)
        munmap(tally, sizeof *tally);
}
