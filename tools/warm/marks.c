/* A mark is a header, then a source's modules and pipelines as they are in memory. */
#include "tools/warm/marks.h"

#include "base/file.h"
#include "settings/settings.h"
#include "tools/common/alloc.h"
#include "tools/common/output.h"
#include "tools/common/path.h"
#include "tools/common/text.h"
#include "tools/warm/digest.h"
#include "tools/warm/run.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#define SUFFIX ".mark"

/* Raise the format when a structure changes, or what is asked for a module or a stage. */
enum { FORMAT = 3 };

/* Each saving costs the daemon a commit. A mark is written whole, so long ones lengthen the pause.
 */
enum { SECONDS_BETWEEN_MARKS = 5, ENTRIES_PER_SECOND_OF_PAUSE = 50000 };

enum { SECONDS_PER_DAY = 24 * 60 * 60 };

typedef struct Header {
    uint64_t checksum;
    uint64_t cache_entries; /* a cache with fewer in the same generation is an older copy */
    uint64_t module_count;
    uint64_t pipeline_count;
    Listing listing;
} Header;

/* NULL if the environment gives no cache folder. */
static char *marks_folder(void)
{
    Settings settings;
    settings_load(&settings, NULL);
    return settings.cache_dir[0] != '\0' ? path_join(settings.cache_dir, "warm") : NULL;
}

/* Each set of options has its own mark. */
static char *mark_path(const Source *source, const OptimizerSettings *options)
{
    uint64_t name =
        DIGEST_NUMBERS(source->name, options->freeze, options->strip_debug, options->keep_debug,
                       options->for_driver + 2 * options->for_size);
    name = digest_text(digest_text(name, options->passes), options->skip);
    name = digest_text(name, options->entry);
    for (size_t i = 0; i < options->spec.count; i++)
        name =
            digest_text(digest_text(name, options->spec.items[i].key), options->spec.items[i].text);
    char *folder = marks_folder();
    char *path = folder ? alloc_format("%s/%016" PRIx64 SUFFIX, folder, name) : NULL;
    free(folder);
    return path;
}

/* It also covers all that a mark depends on, so one that has lapsed reads as damaged. */
static uint64_t checksum(const WarmUpState *cache, Header header, const Contents *contents)
{
    header.checksum = digest_text(
        DIGEST_NUMBERS(FORMAT, cache->optimizer_version, cache->generation), SPVCACHE_VERSION);
    uint64_t sum = hash_bytes(0, &header, sizeof header);
    sum = hash_bytes(sum, contents->modules, contents->module_count * sizeof(Module));
    return hash_bytes(sum, contents->pipelines, contents->pipeline_count * sizeof(Pipeline));
}

/* Item by item, so that the list can go on growing by alloc_room. */
static void *read_list(FILE *file, uint64_t wanted, size_t size, size_t *count)
{
    char *items = NULL;
    for (*count = 0; *count < wanted; ++*count) {
        items = alloc_room(items, *count, size);
        if (fread_unlocked(items + *count * size, size, 1, file) != 1)
            break;
    }
    return items;
}

static bool read_mark(FILE *file, const WarmUpState *cache, Contents *contents)
{
    Header header;
    if (fread(&header, sizeof header, 1, file) != 1 || header.cache_entries > cache->entries)
        return false;
    *contents = (Contents){.listing = header.listing};
    contents->modules =
        read_list(file, header.module_count, sizeof(Module), &contents->module_count);
    contents->pipelines =
        read_list(file, header.pipeline_count, sizeof(Pipeline), &contents->pipeline_count);
    bool holds = header.checksum == checksum(cache, header, contents);
    if (!holds)
        contents_release(contents);
    return holds;
}

bool marks_read(const Warm *warm, const Source *source, Contents *contents)
{
    char *path = mark_path(source, &warm->settings->optimizer);
    FILE *file = path ? fopen(path, "rbe") : NULL;
    free(path);
    if (!file)
        return false;
    bool found = read_mark(file, &warm->sender.cache, contents);
    if (found)
        futimens(fileno(file), NULL); /* for marks_prune */
    fclose(file);
    return found;
}

/* Returns 0 or an errno value. The cache folder may not exist, if the daemon's is elsewhere. */
static int write_mark(const Warm *warm, const Source *source)
{
    const Contents *contents = &source->contents;
    Header header = {0, warm->sender.cache.entries, contents->module_count,
                     contents->pipeline_count, contents->listing};
    header.checksum = checksum(&warm->sender.cache, header, contents);
    const struct iovec parts[] = {
        {&header, sizeof header},
        {contents->modules, contents->module_count * sizeof(Module)},
        {contents->pipelines, contents->pipeline_count * sizeof(Pipeline)},
    };
    char *path = mark_path(source, &warm->settings->optimizer);
    int error = path ? file_make_parents(path, S_IRWXU) : ENOENT;
    if (error == 0)
        error =
            file_replace(AT_FDCWD, path, S_IRUSR | S_IWUSR, 0, parts, sizeof parts / sizeof *parts);
    free(path);
    return error;
}

static void update_mark(Warm *warm, Source *source)
{
    size_t entries = source->contents.module_count + source->contents.pipeline_count;
    uint64_t generation = warm->sender.cache.generation;
    if (source->marked == generation || warm->cannot_mark || (!source->path && entries == 0))
        return;
    int error = write_mark(warm, source);
    if (error != 0) {
        text_complain("warning: cannot note what is done, so the next run will be slower: %s",
                      strerror(error));
        warm->cannot_mark = true;
    }
    source->marked = generation;
    warm->next_marking += (double)entries / ENTRIES_PER_SECOND_OF_PAUSE;
}

bool marks_save(Warm *warm)
{
    const Sender *sender = &warm->sender;
    /* The daemon watches over what this run has asked for, but not over what marks let it skip. */
    bool is_kept = sender_check(&warm->sender) &&
                   (!warm->used_marks || sender->cache.generation == sender->at_start.generation);
    warm->next_marking = progress_clock() + SECONDS_BETWEEN_MARKS;
    for (size_t i = 0; is_kept && sender->cache.generation != 0 && i < warm->sources.count; i++)
        update_mark(warm, &warm->sources.items[i]);
    return is_kept;
}

/* A mark, or the draft of one that a killed run has left. */
static bool is_ours(const char *name)
{
    const char *suffix = strrchr(name, '.');
    return (suffix && strcmp(suffix, SUFFIX) == 0) || output_is_temporary(name);
}

void marks_prune(unsigned days)
{
    char *path = marks_folder();
    DIR *folder = path ? opendir(path) : NULL;
    free(path);
    if (!folder)
        return;
    time_t oldest = time(NULL) - (time_t)days * SECONDS_PER_DAY;
    for (const struct dirent *entry = NULL; (entry = readdir(folder));) {
        struct stat file;
        if (is_ours(entry->d_name) && fstatat(dirfd(folder), entry->d_name, &file, 0) == 0 &&
            (days == 0 || file.st_mtime < oldest))
            unlinkat(dirfd(folder), entry->d_name, 0);
    }
    closedir(folder);
}
