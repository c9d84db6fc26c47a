/* A mark is a header, then a source's modules, pipelines and missing hashes as they are in memory.
 */
#include "tools/warm/marks.h"

#include "base/alloc.h"
#include "base/output.h"
#include "base/path.h"
#include "settings/settings.h"
#include "tools/warm/digest.h"

#include <assert.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define MAGIC "SPVCWARM"
#define SUFFIX ".mark"

/* Raise the format when a structure changes, or what is asked for a module or a stage. */
enum { FORMAT = 2, SECONDS_PER_DAY = 24 * 60 * 60 };

typedef struct Header {
    char magic[8];
    uint64_t format;
    uint64_t checksum; /* of the rest of this header, then of each list */
    uint64_t program;  /* a digest of this command's version */
    uint64_t optimizer_version;
    uint64_t generation;
    uint64_t entries;
    uint64_t stamp;
    Extent extent;
    uint64_t module_count;
    uint64_t pipeline_count;
    uint64_t missing_count;
} Header;

static_assert(sizeof(Header) == 120 && sizeof(Module) == 48 && sizeof(Pipeline) == 8,
              "these are stored");

/* NULL if the environment gives no cache folder. */
static char *marks_folder(void)
{
    Settings settings;
    settings_load(&settings, NULL);
    return settings.cache_dir[0] != '\0' ? path_join(settings.cache_dir, "warm") : NULL;
}

/* Each set of options has its own mark. */
static char *mark_path(const Source *source, const Options *options)
{
    uint64_t name =
        DIGEST_NUMBERS(source->name, options->optimizer.freeze, options->optimizer.strip_debug,
                       options->optimizer.keep_debug, options->optimizer.for_driver);
    name = digest_text(digest_text(name, options->optimizer.passes), options->optimizer.skip);
    name = digest_text(name, options->optimizer.entry);
    for (size_t i = 0; i < options->optimizer.spec.count; i++)
        name = digest_text(digest_text(name, options->optimizer.spec.items[i].key),
                           options->optimizer.spec.items[i].text);
    char *folder = marks_folder();
    char *path = folder ? alloc_format("%s/%016" PRIx64 SUFFIX, folder, name) : NULL;
    free(folder);
    return path;
}

static uint64_t checksum(const Header *header, const Contents *contents)
{
    size_t start = offsetof(Header, program);
    uint64_t sum = digest_bytes(0, (const char *)header + start, sizeof *header - start);
    sum = digest_bytes(sum, contents->modules, contents->module_count * sizeof(Module));
    sum = digest_bytes(sum, contents->pipelines, contents->pipeline_count * sizeof(Pipeline));
    return digest_bytes(sum, contents->missing, contents->missing_count * sizeof(uint64_t));
}

/* A cache with fewer entries in the same generation is an older copy. */
static bool holds(const Header *header, const WarmUpState *cache)
{
    return memcmp(header->magic, MAGIC, sizeof header->magic) == 0 && header->format == FORMAT &&
           header->program == digest_text(0, SPVCACHE_VERSION) &&
           header->optimizer_version == cache->optimizer_version &&
           header->generation == cache->generation && header->entries <= cache->entries;
}

/* The list can go on growing by alloc_room. A short one fails the checksum. */
static void *read_list(FILE *file, uint64_t wanted, size_t size, size_t *count)
{
    char *items = NULL;
    for (*count = 0; *count < wanted;) {
        items = alloc_room(items, *count, size);
        size_t room = *count ? *count : 1;
        size_t step = wanted - *count < room ? wanted - *count : room;
        size_t got = fread(items + *count * size, size, step, file);
        *count += got;
        if (got < step)
            break;
    }
    return items;
}

static bool read_mark(FILE *file, const WarmUpState *cache, Contents *contents)
{
    Header header;
    if (fread(&header, sizeof header, 1, file) != 1 || !holds(&header, cache))
        return false;
    *contents = (Contents){.stamp = header.stamp, .extent = header.extent};
    contents->modules =
        read_list(file, header.module_count, sizeof(Module), &contents->module_count);
    contents->pipelines =
        read_list(file, header.pipeline_count, sizeof(Pipeline), &contents->pipeline_count);
    contents->missing =
        read_list(file, header.missing_count, sizeof(uint64_t), &contents->missing_count);
    bool whole = header.checksum == checksum(&header, contents);
    if (!whole)
        contents_release(contents);
    return whole;
}

bool marks_read(const Source *source, const Options *options, const WarmUpState *cache,
                Contents *contents)
{
    char *path = mark_path(source, options);
    FILE *file = path ? fopen(path, "rbe") : NULL;
    free(path);
    if (!file)
        return false;
    bool found = read_mark(file, cache, contents);
    if (found)
        futimens(fileno(file), NULL); /* for marks_prune */
    fclose(file);
    return found;
}

/* The cache folder may not exist, if the daemon keeps its own elsewhere. Both stay private. */
static int make_folder_for(const char *mark)
{
    char *folder = path_sibling(mark, "");
    mode_t mask = umask(S_IRWXG | S_IRWXO);
    int error = output_make_folder(folder);
    umask(mask);
    if (error == 0 && chmod(folder, S_IRWXU) != 0)
        error = errno;
    free(folder);
    return error;
}

static int write_mark(const char *path, const Header *header, const Contents *contents)
{
    const struct iovec parts[] = {
        {(void *)header, sizeof *header},
        {contents->modules, contents->module_count * sizeof(Module)},
        {contents->pipelines, contents->pipeline_count * sizeof(Pipeline)},
        {contents->missing, contents->missing_count * sizeof(uint64_t)},
    };
    return output_write_parts(path, parts, sizeof parts / sizeof *parts);
}

int marks_write(const Source *source, const Options *options, const WarmUpState *cache)
{
    const Contents *contents = &source->contents;
    Header header = {
        .magic = MAGIC,
        .format = FORMAT,
        .program = digest_text(0, SPVCACHE_VERSION),
        .optimizer_version = cache->optimizer_version,
        .generation = cache->generation,
        .entries = cache->entries,
        .stamp = contents->stamp,
        .extent = contents->extent,
        .module_count = contents->module_count,
        .pipeline_count = contents->pipeline_count,
        .missing_count = contents->missing_count,
    };
    header.checksum = checksum(&header, contents);
    char *path = mark_path(source, options);
    int error = path ? make_folder_for(path) : ENOENT;
    if (error == 0)
        error = write_mark(path, &header, contents);
    free(path);
    return error;
}

/* A mark, or what output_write had begun of one when it was killed. */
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
