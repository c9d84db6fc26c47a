/* Making, reading and removing the tally. */
#include "clients/cli/run/tally_file.h"

#include "clients/cli/common/alloc.h"
#include "clients/cli/common/text.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* It is in memory, so a game never waits for a disk, and Steam's container shares it. */
#define FOLDER "/dev/shm"

bool tally_file_begin(TallyFile *file)
{
    *file = (TallyFile){.path = alloc_format(FOLDER "/spvcache-tally-XXXXXX")};
    int fd = mkostemp(file->path, O_CLOEXEC);
    /* Writing all of it takes the space now, which a store through the mapping might not get. */
    if (fd >= 0 && write(fd, &(Tally){.version = TALLY_VERSION}, sizeof(Tally)) == sizeof(Tally))
        file->tally = tally_open(file->path);
    if (!file->tally) {
        text_complain("warning: nothing is counted: cannot make a file in " FOLDER ": %s",
                      strerror(errno));
        if (fd >= 0)
            unlink(file->path);
        free(file->path);
    } else {
        file->outer = tally_open(getenv(TALLY_VARIABLE));
        setenv(TALLY_VARIABLE, file->path, 1);
    }
    if (fd >= 0)
        close(fd);
    return file->tally != NULL;
}

Counts tally_file_end(TallyFile *file)
{
    Counts counts;
    for (TallyCounter i = 0; i < TALLY_COUNTERS; i++) {
        counts.of[i] = file->tally->counters[i];
        tally_add(file->outer, i, counts.of[i]);
    }
    unlink(file->path);
    free(file->path);
    tally_close(file->tally);
    tally_close(file->outer);
    return counts;
}
