/* Making, reading and removing the tally. */
#include "tools/launches/tally_file.h"

#include "tools/common/alloc.h"
#include "tools/common/text.h"
#include "tools/launches/shared_files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define INNER "-inner"

static Tally *create(const char *path)
{
    int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    /* Writing all of it takes the space now, which a store through the mapping might not get. */
    bool written =
        fd >= 0 && write(fd, &(Tally){.version = TALLY_VERSION}, sizeof(Tally)) == sizeof(Tally);
    Tally *tally = written ? tally_open(path) : NULL;
    if (!tally)
        text_complain("warning: nothing is counted: cannot make %s: %s", path, strerror(errno));
    if (fd >= 0)
        close(fd);
    if (fd >= 0 && !tally)
        unlink(path);
    return tally;
}

bool tally_file_create(TallyFile *file, uint64_t launch_id)
{
    *file = (TallyFile){.own = create(shared_files_path(launch_id, "").text)};
    if (!file->own)
        return false;
    file->inner = create(shared_files_path(launch_id, INNER).text);
    if (getenv(TALLY_VARIABLE)) {
        char *outer = alloc_format("%s" INNER, getenv(TALLY_VARIABLE));
        file->outer = tally_open(outer);
        free(outer);
    }
    setenv(TALLY_VARIABLE, shared_files_path(launch_id, "").text, 1);
    return true;
}

bool tally_file_read(uint64_t launch_id, LaunchCounts *counts)
{
    Tally *tally = tally_open(shared_files_path(launch_id, "").text);
    if (!tally)
        return false;
    *counts = tally_file_counts(tally);
    tally_close(tally);
    return true;
}

void tally_file_remove(uint64_t launch_id)
{
    unlink(shared_files_path(launch_id, "").text);
    unlink(shared_files_path(launch_id, INNER).text);
    shared_files_end(launch_id);
}

LaunchCounts tally_file_counts(const Tally *tally)
{
    LaunchCounts counts = {0};
    for (TallyCounter i = 0; tally && i < TALLY_COUNTERS; i++)
        counts.of[i] = tally->counters[i];
    for (int i = 0; tally && i < TALLY_STRUCTURES; i++) {
        uint64_t slot = tally->structures[i];
        counts.unknown[i] = (UnknownStructure){(uint32_t)(slot >> 32), (uint32_t)slot};
    }
    return counts;
}

LaunchCounts tally_file_counts_with_inner(const TallyFile *file)
{
    LaunchCounts counts = tally_file_counts(file->own);
    LaunchCounts inner = tally_file_counts(file->inner);
    launch_counts_add(&counts, &inner);
    return counts;
}

void tally_file_pass_out(const TallyFile *file)
{
    LaunchCounts counts = tally_file_counts_with_inner(file);
    for (TallyCounter i = 0; i < TALLY_COUNTERS; i++)
        tally_add(file->outer, i, counts.of[i]);
    for (int i = 0; i < TALLY_STRUCTURES; i++)
        tally_add_unknown(file->outer, counts.unknown[i].type, counts.unknown[i].pipelines);
}

void launch_counts_add_unknown(LaunchCounts *sum, UnknownStructure more)
{
    for (UnknownStructure *slot = sum->unknown; slot < sum->unknown + TALLY_STRUCTURES; slot++) {
        if (slot->type == 0 || slot->type == more.type) {
            *slot = (UnknownStructure){more.type, slot->pipelines + more.pipelines};
            return;
        }
    }
}

void launch_counts_add(LaunchCounts *sum, const LaunchCounts *more)
{
    for (TallyCounter i = 0; i < TALLY_COUNTERS; i++)
        sum->of[i] += more->of[i];
    for (int i = 0; i < TALLY_STRUCTURES && more->unknown[i].type != 0; i++)
        launch_counts_add_unknown(sum, more->unknown[i]);
}
