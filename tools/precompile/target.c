#include "tools/precompile/target.h"

#include "base/hash.h"
#include "tools/common/alloc.h"
#include "tools/common/input.h"
#include "tools/common/path.h"
#include "tools/common/text.h"
#include "tools/fossilize/source.h"
#include "tools/spools/collect.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define RESULT_FORMAT "%s/precompiled-%016" PRIx64

enum { MOST_WARNINGS = 10 };

/* Some of the uses of another source. */
typedef struct PartSource {
    PipelineSource source;
    PipelineSource *whole;
    uint32_t *indices; /* of its uses in `whole`; NULL if it has them all */
    Result *result;
    StructureName *unknown;
    unsigned warnings;
} PartSource;

static void add_part(Target *target, ObjectId device, const DriverRequest *request, char *path)
{
    target->parts = alloc_room(target->parts, target->part_count, sizeof(Part));
    target->parts[target->part_count++] =
        (Part){device, driver_setup_open(request), path, .result = result_read(path)};
}

static struct timespec written_at(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? status.st_mtim : (struct timespec){0};
}

static int compare_newest_first(const void *first, const void *second)
{
    struct timespec a = written_at(*(char *const *)first);
    struct timespec b = written_at(*(char *const *)second);
    return a.tv_sec != b.tv_sec ? (a.tv_sec < b.tv_sec) - (a.tv_sec > b.tv_sec)
                                : (a.tv_nsec < b.tv_nsec) - (a.tv_nsec > b.tv_nsec);
}

static void add_device(Target *target, const char *path, DriverRequest request)
{
    Input file = {0};
    char *problem = input_read(path, &file);
    ObjectId device = strtoull(path_name(path) + strlen(ENVIRONMENT_PREFIX), NULL, 16);
    request.environment = (BorrowedBytes){file.bytes, problem ? 0 : file.size};
    add_part(target, device, &request,
             alloc_format(RESULT_FORMAT, target->recording->folder, device));
    free(problem);
    free(file.bytes);
}

Target target_of_game(const GameRecording *recording, bool is_launching)
{
    Target target = {
        .game = recording->game,
        .recording = recording,
        .unrecorded = recording->losses.left_out,
    };
    const DriverRequest request = {
        .is_launching = is_launching,
        .name = recording->game.name,
        .steam_id = recording->game.steam_id,
    };
    glob_t files = path_glob(recording->folder, ENVIRONMENT_PREFIX "*");
    if (files.gl_pathc > 0)
        qsort(files.gl_pathv, files.gl_pathc, sizeof *files.gl_pathv, compare_newest_first);
    for (size_t i = 0; recording->is_local && i < files.gl_pathc; i++)
        add_device(&target, files.gl_pathv[i], request);
    globfree(&files);
    if (target.part_count == 0)
        add_part(&target, 0, &request, alloc_format(RESULT_FORMAT, recording->folder, UINT64_C(0)));
    /* Its word size, its variables and the features that it asks of this GPU are all in the key. */
    if (!recording->is_local && !target.parts->setup.doubt)
        target.parts->setup.doubt = "the game has not run here, so how it sets up the driver is a "
                                    "guess; precompile again after its first launch";
    return target;
}

Target target_of_archives(char **paths, size_t count, const char *folder)
{
    Target target = {.archives = paths, .archive_count = count};
    if (count == 1)
        snprintf(target.game.name, sizeof target.game.name, "%s", path_name(paths[0]));
    else
        snprintf(target.game.name, sizeof target.game.name, "%s and %zu more", path_name(paths[0]),
                 count - 1);
    uint64_t hash = 0;
    for (size_t i = 0; i < count; i++)
        hash += hash_bytes(0, paths[i], strlen(paths[i]));
    add_part(&target, 0, &(DriverRequest){.archive = paths[0]},
             alloc_format(RESULT_FORMAT, folder, hash));
    return target;
}

void target_free(Target *target)
{
    for (size_t i = 0; i < target->part_count; i++) {
        driver_setup_close(&target->parts[i].setup);
        result_free(&target->parts[i].result);
        free(target->parts[i].result_path);
    }
    for (size_t i = 0; i < target->archive_count; i++)
        free(target->archives[i]);
    free(target->archives);
    free(target->parts);
}

uint64_t target_stamp(const Target *target)
{
    uint64_t stamp = target->recording ? library_status(target->recording).stamp : 0;
    for (size_t i = 0; i < target->archive_count; i++) {
        struct stat status = {0};
        stat(target->archives[i], &status);
        const int64_t facts[] = {status.st_size, status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
        stamp += hash_bytes(status.st_ino, facts, sizeof facts);
    }
    /* Which part takes a use depends on the others, and on which is the first. */
    for (size_t i = 0; i < target->part_count; i++)
        stamp += hash_bytes(i == 0, &target->parts[i].device, sizeof(ObjectId));
    return stamp;
}

static void note_problem(void *context, const char *path, const FozProblem *problem)
{
    PartSource *part = context;
    /* A game that is killed cuts its archive off, and has not compiled that entry either. */
    part->result->is_damaged |= problem->cause != FOZ_CUT_OFF;
    if (part->warnings++ < MOST_WARNINGS)
        text_complain("%s: %s", path, problem->message);
}

static void note_unknown(void *context, const char *structure)
{
    StructureName *name = ((PartSource *)context)->unknown;
    snprintf(name->text, sizeof name->text, "%s", structure);
}

static PipelineSource *open_whole(const Target *target, PartSource *part)
{
    if (!target->recording)
        return foz_source_open((const char *const *)target->archives, target->archive_count,
                               (FozListener){note_problem, note_unknown, part});
    RecordingCounts counts;
    PipelineSource *source = library_open(target->recording, &counts);
    const char *fault = counts.error != 0          ? strerror(counts.error)
                        : counts.is_newer          ? "it needs a newer spvcache"
                        : counts.damaged_bytes > 0 ? "it is damaged"
                                                   : NULL;
    if (fault)
        text_complain("%s: some of the recording cannot be read: %s", target->game.name, fault);
    part->result->is_damaged = fault != NULL;
    return source;
}

static const Part *part_of(const Target *target, ObjectId device)
{
    for (size_t i = 1; i < target->part_count; i++)
        if (target->parts[i].device == device)
            return &target->parts[i];
    return target->parts;
}

static Use get_use(PipelineSource *source, size_t index)
{
    PartSource *part = (PartSource *)source;
    return part->whole->use(part->whole, part->indices ? part->indices[index] : index);
}

static bool get_object(PipelineSource *source, ObjectId id, Object *object)
{
    PipelineSource *whole = ((PartSource *)source)->whole;
    return whole->get(whole, id, object);
}

static void close_part(PipelineSource *source)
{
    PartSource *part = (PartSource *)source;
    part->whole->close(part->whole);
    free(part->indices);
    free(part);
}

static void keep_own_uses(PartSource *opened, const Target *target, const Part *part)
{
    PipelineSource *whole = opened->whole;
    opened->indices = alloc_array(whole->use_count + 1, sizeof *opened->indices);
    opened->source.use_count = 0;
    for (uint32_t i = 0; i < whole->use_count; i++)
        if (part_of(target, whole->use(whole, i).device) == part)
            opened->indices[opened->source.use_count++] = i;
}

PipelineSource *target_open(const Target *target, Part *part)
{
    PartSource *opened = alloc_array(1, sizeof *opened);
    opened->result = &part->result;
    opened->unknown = &part->unknown;
    opened->whole = open_whole(target, opened);
    if (!opened->whole) {
        free(opened);
        return NULL;
    }
    opened->source = (PipelineSource){opened->whole->use_count, get_use, get_object, close_part};
    if (target->part_count > 1)
        keep_own_uses(opened, target, part);
    return &opened->source;
}

Result target_result(const Target *target)
{
    Result result = {0};
    for (size_t i = 0; i < target->part_count; i++)
        result_merge(&result, &target->parts[i].result);
    if (target->unrecorded > 0 && result.verdict < VERDICT_PARTLY_READY)
        result.verdict = VERDICT_PARTLY_READY;
    return result;
}
