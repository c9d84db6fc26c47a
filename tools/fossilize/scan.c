/* Walks from one entry's header to the next, and finds its way back after damage. */
#include "tools/fossilize/format.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

enum {
    /* Bookkeeping entries hold nothing, a time or a module identifier. Any real JSON is longer. */
    MOST_BOOKKEEPING_BYTES = 32,
    /* Every name that Fossilize writes starts with more zeros than this. */
    LEADING_ZEROS = 16,
};

void foz_scan_start(FozScan *scan, int fd, uint64_t offset)
{
    struct stat status;
    /* If the descriptor is bad, the first read reports it. */
    *scan = (FozScan){.fd = fd,
                      .tags = FOZ_SHADER_TAGS,
                      .offset = offset > FOZ_FILE_HEADER_SIZE ? offset : FOZ_FILE_HEADER_SIZE,
                      .file_size = fstat(fd, &status) == 0 ? (uint64_t)status.st_size : INT64_MAX};
}

/* The bytes of a header at `offset`. NULL at the end of the file, or with `error` set. */
static const uint8_t *peek(FozScan *scan, uint64_t offset)
{
    uint64_t end = offset + FOZ_ENTRY_HEADER_SIZE;
    if (end > scan->file_size || scan->error != 0)
        return NULL;
    if (offset < scan->window_offset || end > scan->window_offset + scan->window_size) {
        ssize_t size = foz_read(scan->fd, scan->window, sizeof scan->window, offset);
        scan->error = size < 0 ? errno : 0;
        scan->window_offset = offset;
        scan->window_size = size < 0 ? 0 : (size_t)size;
        if (size < FOZ_ENTRY_HEADER_SIZE)
            return NULL;
    }
    return scan->window + (offset - scan->window_offset);
}

/* Stricter than foz_parse_header, since it is asked about every byte of payloads. */
static bool looks_like_header(const uint8_t *bytes)
{
    FozHeader header;
    return memcmp(bytes, "0000000000000000", LEADING_ZEROS) == 0 &&
           foz_parse_header(bytes, &header) &&
           (header.format == FOZ_FORMAT_RAW || header.format == FOZ_FORMAT_DEFLATE);
}

/* The offset of the first header after `offset`, or the file's size. */
static uint64_t find_header_after(FozScan *scan, uint64_t offset)
{
    for (const uint8_t *bytes = NULL; (bytes = peek(scan, ++offset));)
        if (looks_like_header(bytes))
            return offset;
    return scan->file_size;
}

/*
 * There is no whole entry at the scan's offset. If there is not even a header, the entry before may
 * have overstated its size and hidden others, so the search for the next one starts there.
 */
static void recover(FozScan *scan, bool has_header, FozProblem *problem)
{
    uint64_t lost = scan->offset;
    bool cut_off = has_header || !peek(scan, lost);
    uint64_t suspect = has_header || scan->last_entry == 0 ? lost : scan->last_entry;
    uint64_t next = find_header_after(scan, suspect);
    scan->offset = next;
    scan->last_entry = 0;

    problem->offset = next < lost ? suspect : lost;
    errno = scan->error;
    if (scan->error != 0)
        foz_fail_with_errno(problem);
    else if (next < scan->file_size)
        foz_fail(problem, FOZ_DAMAGED, "%s; the next entry is at offset %" PRIu64,
                 has_header || next < lost ? "its size is wrong" : "its header is damaged", next);
    else if (cut_off)
        foz_fail(problem, FOZ_CUT_OFF, "cut off by the end of the file");
    else
        foz_fail(problem, FOZ_DAMAGED, "its header is damaged, and no entry follows");
}

static bool is_wanted(const FozScan *scan, const FozHeader *header)
{
    /* Both sizes are asked, so that damage to one is reported and not taken for bookkeeping. */
    if (header->size <= MOST_BOOKKEEPING_BYTES && header->stored_size <= 2 * MOST_BOOKKEEPING_BYTES)
        return false;
    return foz_tag_is_in(header->tag, scan->tags);
}

FozStep foz_scan_next(FozScan *scan, FozEntry *entry, FozProblem *problem)
{
    while (scan->offset < scan->file_size) {
        FozHeader header = {0};
        const uint8_t *bytes = peek(scan, scan->offset);
        bool has_header = bytes && foz_parse_header(bytes, &header);
        uint64_t end = scan->offset + FOZ_ENTRY_HEADER_SIZE + header.stored_size;
        if (!has_header || end > scan->file_size) {
            recover(scan, has_header, problem);
            return FOZ_PROBLEM;
        }
        scan->last_entry = scan->offset;
        scan->offset = end;
        if (is_wanted(scan, &header)) {
            *entry = (FozEntry){.offset = scan->last_entry,
                                .hash = header.hash,
                                .tag = (FozTag)header.tag,
                                .stored_size = header.stored_size,
                                .size = header.size};
            return FOZ_ENTRY;
        }
    }
    return FOZ_END;
}
