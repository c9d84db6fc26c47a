/* Reaching one source's file, and knowing it again. */
#include "tools/warm/source.h"

#include "base/alloc.h"
#include "base/path.h"
#include "tools/warm/digest.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { LONGEST_TICK_NS = 10 * 1000 * 1000 };

static int64_t nanoseconds(struct timespec time)
{
    return (int64_t)((uint64_t)time.tv_sec * 1000000000U + (uint64_t)time.tv_nsec);
}

/* Files get their times from a coarse clock, so a second change in one tick would not show. */
static void let_tick_pass(struct timespec changed)
{
    for (struct timespec now; clock_gettime(CLOCK_REALTIME_COARSE, &now) == 0; poll(NULL, 0, 1)) {
        uint64_t ahead = (uint64_t)nanoseconds(changed) - (uint64_t)nanoseconds(now);
        if (ahead > LONGEST_TICK_NS)
            break;
    }
}

/* Without the device, whose number can change with each boot. */
uint64_t source_stamp(const struct stat *file)
{
    let_tick_pass(file->st_ctim);
    return DIGEST_NUMBERS(0, file->st_ino, (uint64_t)file->st_size,
                          (uint64_t)nanoseconds(file->st_mtim),
                          (uint64_t)nanoseconds(file->st_ctim));
}

int source_open(const Source *source, FozProblem *problem)
{
    struct stat file;
    int fd = open(source->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (fd >= 0 && fstat(fd, &file) == 0 && path_same_file(&file, &source->file))
        return fd;
    *problem = (FozProblem){.cause = FOZ_SYSTEM};
    snprintf(problem->message, sizeof problem->message, "cannot read: %s",
             fd < 0 ? strerror(errno) : "it was replaced during this run");
    if (fd >= 0)
        close(fd);
    return -1;
}

bool source_read_module(FozDecoder *decoder, int fd, uint64_t offset, Input *module,
                        FozProblem *problem)
{
    FozModule decoded;
    if (!foz_decode_module(decoder, fd, offset, &decoded, problem))
        return false;
    *module = input_copy(decoded.code, decoded.size);
    return true;
}

bool module_is_sent(const Module *module)
{
    return module->status == OPTIMIZE_INVALID || (module->forms & (FORM_WHOLE | FORM_FOR_LAYER));
}

size_t source_count(const Source *source, EntryState state)
{
    const Contents *contents = &source->contents;
    size_t count = 0;
    for (size_t i = 0; i < contents->module_count; i++)
        count += contents->modules[i].state == state;
    for (size_t i = 0; i < contents->pipeline_count; i++)
        count += contents->pipelines[i].state == state;
    return count;
}

void source_change_state(Source *source, EntryState from, EntryState to)
{
    Contents *contents = &source->contents;
    for (size_t i = 0; i < contents->module_count; i++)
        if (contents->modules[i].state == from)
            contents->modules[i].state = (uint8_t)to;
    for (size_t i = 0; i < contents->pipeline_count; i++)
        if (contents->pipelines[i].state == from)
            contents->pipelines[i].state = to;
    if (from == ENTRY_WAITING)
        contents->missing_count = 0;
    source->marked = 0;
}

bool index_add(FozIndex *index, uint64_t hash, uint64_t place)
{
    FozAdded added = foz_index_add(index, hash, place);
    alloc_checked(added == FOZ_NO_MEMORY ? NULL : index);
    return added == FOZ_ADDED;
}

void contents_release(Contents *contents)
{
    free(contents->modules);
    free(contents->pipelines);
    free(contents->missing);
    *contents = (Contents){0};
}
