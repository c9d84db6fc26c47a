/* Sorts the files that the command line stands for into modules, archives and others. */
#include "settings/settings.h"
#include "tools/common/alloc.h"
#include "tools/common/parallel.h"
#include "tools/common/path.h"
#include "tools/common/text.h"
#include "tools/steam/steam.h"
#include "tools/warm/digest.h"
#include "tools/warm/run.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { FILES_PER_PIECE = 64 };

typedef struct Collector {
    Sources sources;
    Index archives;   /* by device and inode, since links can lead to one many times */
    const Game *game; /* whose archives are being added */
} Collector;

/* Of a regular file. One that cannot be opened is FOZ_OTHER_FILE. */
static FozKind identify(const char *path, FozProblem *problem)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (fd < 0)
        return FOZ_OTHER_FILE;
    FozKind kind = foz_identify(fd, path, problem);
    close(fd);
    return kind;
}

/* An archive that may not be read is worth an error, so its name counts then. */
static bool may_be_archive(const char *path)
{
    FozProblem problem;
    FozKind kind = identify(path, &problem);
    return (kind != FOZ_OTHER_FILE && kind != FOZ_EMPTY_FILE) ||
           (foz_has_archive_name(path) && access(path, R_OK) != 0);
}

static uint64_t digest_path(uint64_t digest, const char *path)
{
    char *canonical = path_canonical(path);
    digest = digest_text(digest, canonical);
    free(canonical);
    return digest;
}

static Source *add_source(Sources *sources)
{
    sources->items = alloc_room(sources->items, sources->count, sizeof *sources->items);
    Source *source = &sources->items[sources->count++];
    *source = (Source){0};
    return source;
}

static void add_archive(Collector *collector, const char *path, const struct stat *file)
{
    if (!index_add(&collector->archives, DIGEST_NUMBERS(0, file->st_dev, file->st_ino), 0))
        return;
    *add_source(&collector->sources) = (Source){
        .path = alloc_format("%s", path),
        .game = collector->game,
        .file = *file,
        .name = digest_path(0, path),
    };
}

static void add_module(Source *files, Job *job)
{
    const struct stat *file = &job->file;
    Contents *contents = &files->contents;
    Module module = {0};
    if (S_ISREG(file->st_mode)) {
        module.hash = source_stamp(file);
        module.entry_size = file->st_size < UINT32_MAX ? (uint32_t)file->st_size : UINT32_MAX;
    }
    contents->modules = alloc_room(contents->modules, contents->module_count, sizeof module);
    contents->modules[contents->module_count++] = module;
    jobs_add(&files->jobs, job->input)->error = job->error;
    job->error = NULL;
}

/* False if the file is of none of the kinds that share an archive's header. */
static bool take_archive(Collector *collector, const char *path, const struct stat *file)
{
    FozProblem problem;
    FozKind kind = identify(path, &problem);
    if (kind == FOZ_ARCHIVE || (kind == FOZ_EMPTY_FILE && foz_has_archive_name(path))) {
        add_archive(collector, path, file);
    } else if (kind == FOZ_MESA_CACHE) {
        text_complain("%s: skipped: %s", path, problem.message);
        collector->sources.skipped++;
    } else if (kind == FOZ_UNREADABLE) {
        collector->sources.failed = !text_complain("%s: %s", path, problem.message);
    } else {
        return false;
    }
    return true;
}

/* Which files of a list have an archive's header, as far as they have been looked at. */
typedef struct Survey {
    JobList *list;
    bool *has_header;
} Survey;

static void survey_piece(void *context, void *tools, size_t piece)
{
    (void)tools;
    const Survey *survey = context;
    size_t start = piece * FILES_PER_PIECE;
    for (size_t i = start; i < start + FILES_PER_PIECE && i < survey->list->count; i++) {
        Job *job = &survey->list->jobs[i];
        if (job->file.st_mode == 0 && !job->error && !path_is_standard_stream(job->input) &&
            stat(job->input, &job->file) != 0)
            job->file.st_mode = 0;
        survey->has_header[i] =
            S_ISREG(job->file.st_mode) && identify(job->input, &(FozProblem){0}) != FOZ_OTHER_FILE;
    }
}

static void collect_paths(Collector *collector, const WarmSettings *settings)
{
    JobList list =
        jobs_collect(&(JobPaths){settings->inputs, .count = settings->input_count}, may_be_archive);
    /* Any file may be an archive, and nothing is sent before each has been opened to find out. */
    Survey survey = {&list, alloc_array(list.count, sizeof(bool))};
    parallel_run(&(ParallelWork){.count = (list.count + FILES_PER_PIECE - 1) / FILES_PER_PIECE,
                                 .threads = settings->jobs,
                                 .context = &survey,
                                 .work = survey_piece});
    for (size_t i = 0; i < list.count; i++) {
        Job *job = &list.jobs[i];
        if (!survey.has_header[i] || !take_archive(collector, job->input, &job->file))
            add_module(collector->sources.items, job);
    }
    free(survey.has_header);
    collector->sources.skipped += list.skipped;
    if (list.count == 0)
        text_complain("found no SPIR-V files or Fossilize archives");
    jobs_release(&list);

    Source *files = collector->sources.items;
    files->name = digest_path(1, ".");
    for (size_t i = 0; i < settings->input_count; i++)
        files->name = digest_text(files->name, settings->inputs[i]);
}

static void take_steam_file(Collector *collector, const char *path)
{
    struct stat file;
    if (stat(path, &file) != 0 || access(path, R_OK) != 0)
        collector->sources.failed = !text_complain("%s: cannot read: %s", path, strerror(errno));
    else if (!S_ISREG(file.st_mode) || !take_archive(collector, path, &file))
        collector->sources.skipped++;
}

static void take_game(Collector *collector, const SteamApp *app)
{
    Sources *sources = &collector->sources;
    for (size_t i = 0; i < sources->game_count; i++)
        if (sources->games[i]->id == app->id)
            return;
    Game *game = alloc_array(1, sizeof *game);
    *game = (Game){app->id, app->name ? alloc_format("%s", app->name)
                                      : alloc_format("application %" PRIu32, app->id)};
    sources->games = alloc_room(sources->games, sources->game_count, sizeof(Game *));
    collector->game = sources->games[sources->game_count++] = game;
    for (size_t i = 0; i < app->archives.count; i++)
        take_steam_file(collector, app->archives.paths[i]);
}

static bool complain_of_no_archives(uint32_t app_id)
{
    char *name = steam_app_name(app_id);
    text_complain("Steam has no Fossilize archives for application %" PRIu32 "%s%s", app_id,
                  name ? ", " : "", name ? name : "");
    free(name);
    return false;
}

/* False if there is no Steam. */
static bool collect_steam(Collector *collector, uint32_t app_id, bool warns)
{
    Steam steam = steam_find(app_id);
    bool installed = steam.libraries.count > 0;
    for (size_t i = 0; warns && i < steam.unreadable.count; i++)
        text_complain("%s: warning: cannot read this folder of Steam's", steam.unreadable.paths[i]);
    for (size_t i = 0; warns && i < steam.fault_count; i++)
        text_complain("%s: warning: cannot read all of this file of Steam's: %s",
                      steam.faults[i].file, steam.faults[i].cause);
    if (!installed)
        collector->sources.failed = !text_complain("found no Steam library under the home folder");
    else if (steam.app_count == 0 && app_id == STEAM_ALL_APPS)
        text_complain("Steam has no Fossilize archives; is its shader pre-caching turned on?");
    else if (steam.app_count == 0)
        collector->sources.failed = !complain_of_no_archives(app_id);
    for (size_t app = 0; app < steam.app_count; app++)
        take_game(collector, &steam.apps[app]);
    steam_free(&steam);
    return installed;
}

Sources sources_collect(const WarmSettings *settings)
{
    Collector collector = {0};
    add_source(&collector.sources);
    if (!settings->steam)
        collect_paths(&collector, settings);
    else if (settings->input_count == 0)
        collect_steam(&collector, STEAM_ALL_APPS, true);
    for (size_t i = 0; settings->steam && i < settings->input_count; i++)
        if (!collect_steam(&collector, settings_parse_steam_id(settings->inputs[i]), i == 0))
            break;
    index_free(&collector.archives);
    return collector.sources;
}
