#include "tools/spools/collect.h"

#include "base/file.h"
#include "settings/settings.h"
#include "tools/common/alloc.h"
#include "tools/common/input.h"
#include "tools/common/path.h"
#include "tools/common/text.h"
#include "tools/launches/history.h"
#include "tools/launches/processes.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define MARKER_FILES "spool-*.json"
#define IDENTIFIERS_FILE "identifiers"

enum { LEAST_ROOM = 8 << 20, MOST_ROOM = 1 << 30 };

static char *marker_path(const char *folder, uint64_t launch_id)
{
    return alloc_format("%s/spool-%" PRIu64 ".json", folder, launch_id);
}

static void remove_marker(uint64_t launch_id)
{
    char *folder = history_folder();
    char *marker = folder ? marker_path(folder, launch_id) : NULL;
    if (marker)
        unlink(marker);
    free(marker);
    free(folder);
}

/* Games need that file system too, so most of it is left to them. */
static uint64_t room_beside(const char *path)
{
    struct statvfs system;
    uint64_t share =
        statvfs(path, &system) == 0 ? (uint64_t)system.f_bavail * system.f_frsize / 4 : 0;
    return share < MOST_ROOM ? share : MOST_ROOM;
}

static char *identifiers_path(const Game *game)
{
    char *folder = library_folder(game);
    char *path = path_join(folder, IDENTIFIERS_FILE);
    free(folder);
    return path;
}

/* Empty if it cannot be read. */
static Input read_file(const char *path)
{
    Input input = {0};
    char *error = input_read(path, &input);
    input.size = error ? 0 : input.size;
    free(error);
    return input;
}

/* A pipeline that gives an identifier cannot be recorded without them, so they come first. */
static void give_identifiers(const Game *game, const char *spool)
{
    char *path = identifiers_path(game);
    Input input = read_file(path);
    spool_give_identifiers(spool, input.bytes, input.size);
    free(input.bytes);
    free(path);
}

bool spools_create(const ActiveLaunch *active)
{
    uint64_t id = active->launch.id;
    SharedText spool = shared_files_path(id, SHARED_SPOOL_SUFFIX);
    char *marker = marker_path(active->folder, id);
    int error = record_write(marker, &(GameRecord){.game = active->game, .last.id = id});
    uint64_t room = room_beside(shared_files_path(id, "").text);
    if (error == 0)
        error = room < LEAST_ROOM ? ENOSPC : spool_create(spool.text, room);
    if (error == 0)
        give_identifiers(&active->game, spool.text);
    setenv(SPOOL_VARIABLE, spool.text, 1); /* even without a spool: the layer counts what is lost */
    if (error != 0) {
        text_complain("warning: no pipeline is recorded: cannot make %s: %s", spool.text,
                      strerror(error));
        unlink(marker);
    }
    free(marker);
    return error == 0;
}

/* A launch that brings nothing new leaves the recording's files as they are. */
static void update_file(const char *path, const void *bytes, size_t size)
{
    Input old = read_file(path);
    if (old.size != size || (size > 0 && memcmp(old.bytes, bytes, size) != 0))
        file_replace(AT_FDCWD, path, 0600, 0, &(struct iovec){(void *)bytes, size}, 1);
    free(old.bytes);
}

static char *environment_path(const Game *game, ObjectId device)
{
    char *folder = library_folder(game);
    char *path = alloc_format("%s/" ENVIRONMENT_PREFIX "%016" PRIx64, folder, device);
    free(folder);
    return path;
}

static void save_environment(const SpoolCollector *collector, const SpoolEntry *entry)
{
    char *path = environment_path(&collector->game, entry->id);
    const char *flatpak = collector->flatpak.text;
    size_t lead = *flatpak != '\0' ? strlen(flatpak) + 1 : 0;
    char *bytes = alloc_array(lead + entry->size + 1, 1);
    memcpy(mempcpy(bytes, flatpak, lead), entry->bytes, entry->size);
    update_file(path, bytes, lead + entry->size);
    free(bytes);
    free(path);
}

/* A game that gave none would have its pipelines replayed outside its sandbox. */
static void ensure_environment(const SpoolCollector *collector, ObjectId device)
{
    char *path = environment_path(&collector->game, device);
    if (access(path, F_OK) != 0)
        save_environment(collector, &(SpoolEntry){device, SPOOL_ENVIRONMENT, .bytes = ""});
    free(path);
}

static void learn_object(void *spool, ObjectId id)
{
    spool_learn(spool, id);
}

static void learn_use(void *spool, const Use *use)
{
    spool_learn(spool, spool_use_key(use->device, use->pipeline));
}

void collector_teach(SpoolCollector *collector)
{
    recording_visit_known(&collector->game,
                          &(KnownVisitor){learn_object, learn_use, collector->spool});
}

static void load_identifiers(Spool *spool, const char *path)
{
    Input input = read_file(path);
    const SpoolIdentifier *all = (const void *)input.bytes;
    for (size_t i = 0; i < input.size / sizeof *all; i++)
        spool_learn_identifier(spool, all[i]);
    free(input.bytes);
}

/* Those whose code has left the recording are forgotten. Another launch may have added to both. */
static void save_identifiers(SpoolCollector *collector)
{
    char *path = identifiers_path(&collector->game);
    load_identifiers(collector->spool, path);
    size_t count = 0;
    SpoolIdentifier *all = alloc_checked(spool_list_identifiers(collector->spool, &count));
    if (count > 0) {
        collector_teach(collector);
        size_t kept = 0;
        for (size_t i = 0; i < count; i++)
            if (spool_knows(collector->spool, all[i].code))
                all[kept++] = all[i];
        update_file(path, all, kept * sizeof *all);
    }
    free(all);
    free(path);
}

static RecordingWriter *open_writer(const Game *game)
{
    Settings settings;
    settings_load(&settings, &(SettingsRequest){.game = game->name, .steam_id = game->steam_id});
    return recording_writer_open(game, settings.values[SETTING_RECORDING_SIZE].number);
}

static void take(void *context, const SpoolEntry *entry)
{
    SpoolCollector *collector = context;
    if (!collector->writer)
        collector->writer = open_writer(&collector->game);
    if (entry->type == OBJECT_DEVICE && *collector->flatpak.text != '\0')
        ensure_environment(collector, entry->id);
    const SpoolUse *use = entry->bytes;
    if (entry->type == SPOOL_ENVIRONMENT)
        save_environment(collector, entry);
    else if (entry->type == SPOOL_USE && entry->size == sizeof *use)
        recording_writer_add_use(
            collector->writer,
            &(Use){use->device, entry->id, .milliseconds = (uint32_t)use->milliseconds});
    else if (entry->type >= OBJECT_DEVICE && entry->type <= OBJECT_SHADERS &&
             entry->id == object_id(entry->type, entry->bytes, entry->size))
        recording_writer_add_object(collector->writer,
                                    &(Object){entry->id, entry->type, entry->size, entry->bytes});
}

static void keep(void *context)
{
    SpoolCollector *collector = context;
    if (!collector->writer)
        return;
    RecordingOutcome now = recording_writer_flush(collector->writer);
    const RecordingOutcome *before = &collector->counted;
    tally_add(collector->tally, TALLY_RECORDED, now.added - before->added);
    tally_add(collector->tally, TALLY_RECORD_UNSAVED,
              now.losses.left_out - before->losses.left_out);
    collector->counted = now;
}

bool collector_open(SpoolCollector *collector, const Game *game, uint64_t launch_id)
{
    Spool *spool = spool_open(shared_files_path(launch_id, SHARED_SPOOL_SUFFIX).text);
    if (spool)
        *collector = (SpoolCollector){*game, launch_id, spool, shared_files_flatpak(launch_id),
                                      .tally = tally_open(shared_files_path(launch_id, "").text)};
    return spool != NULL;
}

void collector_drain(SpoolCollector *collector)
{
    spool_drain(collector->spool, &(SpoolReader){take, keep, collector});
}

static void remove_spool(uint64_t launch_id)
{
    spool_remove(shared_files_path(launch_id, SHARED_SPOOL_SUFFIX).text);
    remove_marker(launch_id);
    shared_files_end(launch_id);
}

void collector_close(SpoolCollector *collector, bool has_ended)
{
    collector_drain(collector);
    if (has_ended) {
        save_identifiers(collector);
        remove_spool(collector->launch_id);
    }
    if (collector->writer)
        recording_writer_close(collector->writer);
    tally_close(collector->tally);
    spool_close(collector->spool);
}

static void collect_launch(const Game *game, uint64_t launch_id, bool even_if_running)
{
    bool has_ended = !processes_remain(launch_id);
    SpoolCollector collector;
    if ((has_ended || even_if_running) && collector_open(&collector, game, launch_id))
        collector_close(&collector, has_ended);
    else if (has_ended)
        remove_spool(launch_id);
}

static void collect_launches(bool even_if_running, uint64_t skipped_id)
{
    char *folder = history_folder();
    if (!folder)
        return;
    glob_t markers = path_glob(folder, MARKER_FILES);
    for (size_t i = 0; i < markers.gl_pathc; i++) {
        GameRecord launch;
        RecordState state = record_read(markers.gl_pathv[i], &launch);
        if (state == RECORD_READ && launch.last.id != skipped_id)
            collect_launch(&launch.game, launch.last.id, even_if_running);
        else if (state == RECORD_DAMAGED)
            unlink(markers.gl_pathv[i]);
    }
    globfree(&markers);
    free(folder);
}

void spools_collect(void)
{
    collect_launches(true, 0);
}

void spools_collect_ended(uint64_t own_id)
{
    collect_launches(false, own_id);
}
