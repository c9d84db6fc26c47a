/* Lists the entries of each source, from where its mark leaves off. */
#include "tools/common/alloc.h"
#include "tools/warm/digest.h"
#include "tools/warm/run.h"

#include <unistd.h>

enum { MIB_SHIFT = 20, END_DIGEST_BYTES = 4096 };

/* A file that has the stamp of a marked one is done. */
static void scan_files(Warm *warm, Source *files, bool may_use_mark)
{
    Contents marked = {0};
    bool has_mark =
        may_use_mark && files->contents.module_count > 0 && marks_read(warm, files, &marked);
    Index stamps = {0};
    for (size_t i = 0; i < marked.module_count; i++)
        if (marked.modules[i].hash != 0)
            index_add(&stamps, marked.modules[i].hash, i);
    for (size_t i = 0; i < files->contents.module_count; i++) {
        Module *module = &files->contents.modules[i];
        uint64_t place = 0;
        if (has_mark && index_find(&stamps, module->hash, &place))
            *module = marked.modules[place];
        else
            module->state = MODULE_TO_DO;
    }
    files->marked = has_mark ? warm->sender.cache.generation : 0;
    warm->used_marks |= has_mark;
    index_free(&stamps);
    contents_release(&marked);
}

static void add_entry(const Warm *warm, Contents *contents, Index *hashes, const FozEntry *entry)
{
    if (entry->tag == FOZ_MODULE && index_add(hashes, entry->hash, 0)) {
        contents->modules = alloc_room(contents->modules, contents->module_count, sizeof(Module));
        contents->modules[contents->module_count++] =
            (Module){.hash = entry->hash, .offset = entry->offset, .entry_size = entry->size};
    } else if (entry->tag != FOZ_MODULE && forms_include_variants(&warm->settings->optimizer)) {
        pipelines_add(&contents->pipelines, &contents->pipeline_count,
                      (Pipeline){.offset = entry->offset});
        contents->listing.pipelines++;
    }
}

static void add_problem(Warm *warm, Source *source, const FozProblem *problem)
{
    reporter_problem(&warm->reporter, source, problem);
    if (problem->cause == FOZ_SYSTEM)
        source->contents.listing.stamp = 0; /* so that the next run lists all of it again */
    else
        source->contents.listing.later_gaps++;
}

/* `mib_before` is the size of the earlier archives, for the progress. */
static void list_entries(Warm *warm, Source *source, int fd, size_t mib_before)
{
    Contents *contents = &source->contents;
    Listing *listing = &contents->listing;
    Index hashes = {0};
    for (size_t i = 0; i < contents->module_count; i++)
        index_add(&hashes, contents->modules[i].hash, 0);
    FozScan scan;
    FozEntry entry;
    FozProblem problem;
    foz_scan_start(&scan, fd, listing->end);
    listing->file_size = scan.file_size;
    listing->later_gaps = 0;
    for (FozStep step = FOZ_END; (step = foz_scan_next(&scan, &entry, &problem)) != FOZ_END;) {
        if (step == FOZ_PROBLEM) {
            add_problem(warm, source, &problem);
            continue;
        }
        add_entry(warm, contents, &hashes, &entry);
        listing->end = scan.offset;
        listing->gaps += listing->later_gaps;
        listing->later_gaps = 0;
        reporter_advance_to(&warm->reporter, mib_before + (size_t)(scan.offset >> MIB_SHIFT));
        sender_await_turn(&warm->sender);
    }
    index_free(&hashes);
}

static uint64_t digest_before(int fd, uint64_t end)
{
    char bytes[END_DIGEST_BYTES];
    size_t size = end < sizeof bytes ? (size_t)end : sizeof bytes;
    return pread(fd, bytes, size, (off_t)(end - size)) == (ssize_t)size ? hash_bytes(0, bytes, size)
                                                                        : 0;
}

/* Steam appends to its archives. After any other change, every entry is asked for again. */
static bool has_only_grown(const Source *source, int fd)
{
    const Listing *listing = &source->contents.listing;
    return listing->stamp != 0 && (uint64_t)source->file.st_size > listing->file_size &&
           digest_before(fd, listing->end) == listing->end_digest;
}

static void scan_archive(Warm *warm, Source *source, bool may_use_mark, size_t mib_before)
{
    Contents *contents = &source->contents;
    uint64_t stamp = source_stamp(&source->file);
    contents_release(contents);
    if (may_use_mark && marks_read(warm, source, contents) && contents->listing.stamp == stamp) {
        source->marked = warm->sender.cache.generation;
        warm->used_marks = true;
        return;
    }
    source->marked = 0;
    FozProblem problem;
    int fd = source_open(source, &problem);
    if (fd >= 0 && has_only_grown(source, fd))
        warm->used_marks = true;
    else
        contents_release(contents);
    if (fd < 0) {
        add_problem(warm, source, &problem);
        return;
    }
    contents->listing.stamp = stamp;
    list_entries(warm, source, fd, mib_before);
    contents->listing.end_digest = digest_before(fd, contents->listing.end);
    close(fd);
}

static size_t size_in_mib(const Source *source)
{
    return (size_t)(source->file.st_size >> MIB_SHIFT);
}

void warm_scan(Warm *warm, bool may_use_marks)
{
    Sources *sources = &warm->sources;
    size_t total = 0;
    for (size_t i = 0; i < sources->count; i++) {
        total += size_in_mib(&sources->items[i]);
        sources->items[i].is_incomplete = false;
    }
    reporter_begin_phase(&warm->reporter, PHASE_SCAN, total);

    warm->used_marks = false;
    scan_files(warm, sources->items, may_use_marks);
    size_t listed = 0;
    for (Source *source = sources->items + 1; source < sources->items + sources->count; source++) {
        reporter_note_game(&warm->reporter, source->game);
        scan_archive(warm, source, may_use_marks, listed);
        listed += size_in_mib(source);
        reporter_advance_to(&warm->reporter, listed);
    }
}
