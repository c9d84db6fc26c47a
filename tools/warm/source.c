/* Reaching one source's file, and knowing it again. */
#include "tools/warm/source.h"

#include "tools/common/alloc.h"
#include "tools/common/path.h"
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

static void close_archive(ArchiveReader *reader)
{
    if (reader->source)
        close(reader->fd);
    reader->source = NULL;
}

bool archive_reader_open(ArchiveReader *reader, const Source *source, FozProblem *problem)
{
    if (!reader->decoder)
        reader->decoder = foz_decoder_create();
    if (reader->source != source) {
        close_archive(reader);
        foz_decoder_read_ahead(reader->decoder);
        reader->fd = source_open(source, problem);
        reader->source = reader->fd >= 0 ? source : NULL;
    }
    return reader->source != NULL;
}

void archive_reader_release(void *reader)
{
    close_archive(reader);
    foz_decoder_destroy(((ArchiveReader *)reader)->decoder);
}

Module *sources_module(const Sources *sources, Location location)
{
    return &sources->items[location.source].contents.modules[location.place];
}

size_t source_count_modules(const Source *source, ModuleState state)
{
    size_t count = 0;
    for (size_t i = 0; i < source->contents.module_count; i++)
        count += source->contents.modules[i].state == state;
    return count;
}

size_t source_count_unread(const Source *source)
{
    size_t count = 0;
    for (size_t i = 0; i < source->contents.pipeline_count; i++)
        count += source->contents.pipelines[i].missing == 0;
    return count;
}

void pipelines_add(Pipeline **list, size_t *count, Pipeline pipeline)
{
    *list = alloc_room(*list, *count, sizeof pipeline);
    (*list)[(*count)++] = pipeline;
}

/* A module that has proved to be damaged is missing, and another archive may have it whole. */
static void keep_waiting_pipelines(const Sources *sources, Contents *contents, Reading *reading)
{
    for (size_t i = 0; i < reading->stage_count; i++) {
        const Stage *stage = &reading->stages[i];
        const Module *module = sources_module(sources, stage->module);
        if (module->state == MODULE_DAMAGED)
            pipelines_add(&reading->waiting, &reading->waiting_count,
                          (Pipeline){contents->pipelines[stage->pipeline].offset, module->hash});
    }
    for (size_t i = 0; i < contents->pipeline_count; i++)
        if (contents->pipelines[i].missing != 0)
            pipelines_add(&reading->waiting, &reading->waiting_count, contents->pipelines[i]);
    free(contents->pipelines);
    contents->pipelines = reading->waiting;
    contents->pipeline_count = reading->waiting_count;
    contents->listing.damaged_pipelines += reading->damaged;
}

void source_finish_reading(const Sources *sources, Source *source)
{
    if (source->is_incomplete || source_count_unread(source) == 0) {
        free(source->reading.waiting);
    } else {
        keep_waiting_pipelines(sources, &source->contents, &source->reading);
        source->marked = 0;
    }
    free(source->reading.stages);
    source->reading = (Reading){0};
}

void contents_release(Contents *contents)
{
    free(contents->modules);
    free(contents->pipelines);
    *contents = (Contents){0};
}

void sources_release(Sources *sources)
{
    for (Source *source = sources->items; source < sources->items + sources->count; source++) {
        free(source->path);
        jobs_release(&source->jobs);
        contents_release(&source->contents);
    }
    free(sources->items);
    for (size_t i = 0; i < sources->game_count; i++) {
        free(sources->games[i]->name);
        free(sources->games[i]);
    }
    free(sources->games);
}
