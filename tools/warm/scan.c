/* Lists the entries of each source, and takes over from its mark what an earlier run did. */
#include "base/alloc.h"
#include "tools/warm/digest.h"
#include "tools/warm/forms.h"
#include "tools/warm/marks.h"

#include <unistd.h>

enum { MIB_SHIFT = 20 };

typedef struct Scanner {
    Warm *warm;
    Source *source;
    const Extent *marked;
    FozIndex hashes;
    bool starts_as_marked;
} Scanner;

static bool read_mark(Warm *warm, const Source *source, Contents *marked)
{
    const Ledger *ledger = &warm->ledger;
    return ledger->known && marks_read(source, warm->options, &ledger->cache, marked);
}

static void recall_files(Warm *warm, Source *files)
{
    Contents marked;
    if (files->contents.module_count == 0 || !read_mark(warm, files, &marked))
        return;
    FozIndex stamps = {0};
    for (size_t i = 0; i < marked.module_count; i++)
        if (marked.modules[i].hash != 0 && marked.modules[i].state == ENTRY_DONE)
            index_add(&stamps, marked.modules[i].hash, i);
    for (size_t i = 0; i < files->contents.module_count; i++) {
        uint64_t place = 0;
        if (foz_index_find(&stamps, files->contents.modules[i].hash, &place))
            files->contents.modules[i] = marked.modules[place];
    }
    files->marked = warm->ledger.cache.generation;
    warm->ledger.took_marks = true;
    foz_index_free(&stamps);
    contents_release(&marked);
}

static void add_entry(Scanner *scanner, const FozEntry *entry)
{
    Contents *contents = &scanner->source->contents;
    if (entry->tag != FOZ_MODULE) {
        contents->pipelines =
            alloc_room(contents->pipelines, contents->pipeline_count, sizeof(Pipeline));
        contents->pipelines[contents->pipeline_count++] = (Pipeline){.offset = entry->offset};
    } else if (index_add(&scanner->hashes, entry->hash, 0)) {
        contents->modules = alloc_room(contents->modules, contents->module_count, sizeof(Module));
        contents->modules[contents->module_count++] =
            (Module){.hash = entry->hash, .offset = entry->offset, .entry_size = entry->size};
    }
    Extent *extent = &contents->extent;
    extent->digest = DIGEST_NUMBERS(extent->digest, entry->offset, entry->hash, entry->tag,
                                    entry->stored_size, entry->size);
    if (++extent->entries == scanner->marked->entries)
        scanner->starts_as_marked = extent->digest == scanner->marked->digest;
}

static void add_problem(Scanner *scanner, const FozProblem *problem)
{
    account_problem(&scanner->warm->account, scanner->source, problem);
    if (problem->cause == FOZ_SYSTEM)
        scanner->source->contents.stamp = 0; /* so that the next run lists it again */
    else
        scanner->source->contents.extent.gaps++;
}

static size_t size_in_mib(const Source *source)
{
    return (size_t)(source->file.st_size >> MIB_SHIFT);
}

static void list_entries(Scanner *scanner, int fd)
{
    Account *account = &scanner->warm->account;
    size_t total = size_in_mib(scanner->source);
    size_t shown = 0;
    FozScan scan;
    FozEntry entry;
    FozProblem problem;
    foz_scan_start(&scan, fd, 0);
    for (FozStep step = FOZ_END; (step = foz_scan_next(&scan, &entry, &problem)) != FOZ_END;) {
        if (step == FOZ_PROBLEM)
            add_problem(scanner, &problem);
        else if (entry.tag == FOZ_MODULE || forms_include_variants(scanner->warm->options))
            add_entry(scanner, &entry);
        for (; shown < total && shown < scan.offset >> MIB_SHIFT; shown++)
            account_advance(account, 1);
        crew_await_turn(scanner->warm);
    }
    account_advance(account, total - shown);
    scanner->source->contents.extent.file_size = scan.file_size;
}

/* Damaged entries get another try, since the file has been written to. */
static void take_over(Contents *contents, Contents *marked)
{
    for (size_t i = 0; i < marked->module_count && i < contents->module_count; i++)
        if (marked->modules[i].state != ENTRY_DAMAGED)
            contents->modules[i] = marked->modules[i];
    for (size_t i = 0; i < marked->pipeline_count && i < contents->pipeline_count; i++)
        if (marked->pipelines[i].state != ENTRY_DAMAGED)
            contents->pipelines[i] = marked->pipelines[i];
    contents->missing = marked->missing;
    contents->missing_count = marked->missing_count;
    marked->missing = NULL;
}

/* Steam appends to its archives. After any other change, every entry is asked for again. */
static void scan_archive(Warm *warm, Source *source, Contents *marked)
{
    Scanner scanner = {.warm = warm, .source = source, .marked = &marked->extent};
    FozProblem problem;
    int fd = source_open(source, &problem);
    if (fd < 0) {
        add_problem(&scanner, &problem);
        return;
    }
    list_entries(&scanner, fd);
    close(fd);
    foz_index_free(&scanner.hashes);
    if (scanner.starts_as_marked && source->contents.extent.file_size > marked->extent.file_size) {
        take_over(&source->contents, marked);
        warm->ledger.took_marks = true;
    }
    warm->ledger.has_news = true;
}

void warm_scan(Warm *warm)
{
    Sources *sources = &warm->sources;
    size_t total = 0;
    for (size_t i = 1; i < sources->count; i++)
        total += size_in_mib(&sources->items[i]);
    account_begin_phase(&warm->account, PHASE_SCAN, total);

    recall_files(warm, sources->items);
    for (Source *source = sources->items + 1; source < sources->items + sources->count; source++) {
        Contents marked = {0};
        account_note_game(&warm->account, source->game);
        if (read_mark(warm, source, &marked) && marked.stamp == source->contents.stamp) {
            source->contents = marked;
            source->marked = warm->ledger.cache.generation;
            warm->ledger.took_marks = true;
            account_advance(&warm->account, size_in_mib(source));
        } else {
            scan_archive(warm, source, &marked);
            contents_release(&marked);
        }
    }
}
