/* After damage the next block is found by its tag, and believed for its checksums. */
#include "tools/recordings/scan.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SEARCH_SIZE = 64 << 10, TAG_SIZE = sizeof BLOCK_TAG - 1 };

typedef enum Found { FOUND_BLOCK, FOUND_CUT, FOUND_DAMAGE } Found;

/* Leaves in `bytes` as many as there are. Returns 0 or an errno value. */
static int read_at(int fd, uint64_t offset, size_t size, ByteList *bytes)
{
    bytes->size = 0;
    ssize_t count = pread(fd, byte_list_extend(bytes, size), size, (off_t)offset);
    bytes->size = count > 0 ? (size_t)count : 0;
    return count < 0 ? errno : 0;
}

static bool fill(BlockScan *scan, uint64_t offset, size_t size)
{
    int error = read_at(scan->fd, offset, size, &scan->bytes);
    scan->error = error != 0 ? error : scan->error;
    return scan->bytes.size == size;
}

BlockScan scan_begin(int fd, uint64_t offset, ScanDepth depth)
{
    BlockScan scan = {.fd = fd, .depth = depth, .offset = offset, .end = offset};
    struct stat file;
    if (fd >= 0 && fstat(fd, &file) == 0)
        scan.end = (uint64_t)file.st_size;
    return scan;
}

static Found try_block(BlockScan *scan, uint64_t offset, Block *block)
{
    if (!fill(scan, offset, BLOCK_HEAD_SIZE))
        return FOUND_CUT;
    BlockState state = block_read_head(scan->bytes.data, block);
    scan->is_newer = state == BLOCK_NEWER;
    if (state != BLOCK_SOUND)
        return FOUND_DAMAGE;
    bool is_deep = scan->depth == SCAN_CONTENT;
    if (block_size(block) > scan->end - offset ||
        !fill(scan, offset, is_deep ? block_size(block) : block_index_size(block)))
        return FOUND_CUT;
    block->bytes = scan->bytes.data;
    bool is_sound =
        block_has_sound_directory(block) && (!is_deep || block_has_sound_content(block));
    return is_sound ? FOUND_BLOCK : FOUND_DAMAGE;
}

static uint64_t find_tag(BlockScan *scan, uint64_t offset)
{
    for (; offset < scan->end; offset += SEARCH_SIZE - TAG_SIZE) {
        fill(scan, offset, SEARCH_SIZE);
        const uint8_t *tag = memmem(scan->bytes.data, scan->bytes.size, BLOCK_TAG, TAG_SIZE);
        if (tag)
            return offset + (uint64_t)(tag - scan->bytes.data);
    }
    return scan->end;
}

bool scan_next(BlockScan *scan, Block *block)
{
    bool is_damaged = false;
    for (uint64_t at = scan->offset; at < scan->end; at = find_tag(scan, at + 1)) {
        Found found = try_block(scan, at, block);
        if (found == FOUND_BLOCK) {
            scan->damaged_bytes += at - scan->offset;
            scan->offset = at + block_size(block);
            return true;
        }
        if (scan->is_newer)
            break;
        is_damaged |= found == FOUND_DAMAGE && at == scan->offset;
    }
    if (is_damaged)
        scan->damaged_bytes += scan->end - scan->offset;
    free(scan->bytes.data);
    scan->bytes = (ByteList){0};
    return false;
}

bool scan_read_block(int fd, uint64_t offset, size_t size, ByteList *bytes, Block *block)
{
    return read_at(fd, offset, size, bytes) == 0 &&
           block_read((BorrowedBytes){bytes->data, bytes->size}, block) == BLOCK_SOUND;
}
