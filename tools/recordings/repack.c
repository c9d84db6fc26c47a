/* The order of objects never changes, so each still follows what it needs. */
#include "tools/recordings/repack.h"

#include "base/file.h"
#include "tools/recordings/check.h"
#include "tools/recordings/folder.h"
#include "tools/recordings/scan.h"

#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

/* Small blocks are merged once they are this share of a file, which bounds the copying. */
enum { SMALL_SHARE = 16 };

typedef struct Survey {
    uint64_t damaged_bytes;
    bool is_due;
} Survey;

typedef struct Rewrite {
    FileDraft draft;
    int error;
    BlockBuilder builder;
} Rewrite;

static bool is_small(const Block *block)
{
    return block->content_size < BLOCK_FULL_CONTENT / 2 &&
           block->object_count + block->use_count < BLOCK_MAX_ENTRIES / 2;
}

static Survey survey(int fd)
{
    uint64_t mergeable_bytes = 0;
    bool follows_small = false;
    BlockScan scan = scan_begin(fd, 0, SCAN_CONTENT);
    for (Block block; scan_next(&scan, &block); follows_small = is_small(&block))
        if (follows_small && is_small(&block))
            mergeable_bytes += block_size(&block);
    bool is_worthwhile = scan.damaged_bytes > 0 || mergeable_bytes > scan.end / SMALL_SHARE;
    return (Survey){scan.damaged_bytes, is_worthwhile && !scan.is_newer && scan.error == 0};
}

static void write_block(void *context, const Block *block)
{
    Rewrite *rewrite = context;
    if (rewrite->error == 0)
        rewrite->error = file_write(rewrite->draft.fd, block->bytes, block_size(block));
}

static void add_members(BlockBuilder *builder, const Block *block, const BlockContent *content)
{
    ByteList scratch = {0};
    for (size_t i = 0; i < block->object_count; i++) {
        Object object;
        if (block_content_get(content, i, &scratch, &object))
            builder_add_object(builder, &object);
    }
    for (size_t i = 0; i < block->use_count; i++) {
        Use use = block_use(block, i);
        builder_add_use(builder, &use);
    }
    free(scratch.data);
}

static void merge(Rewrite *rewrite, BlockScan *scan)
{
    BlockContent content = {0};
    for (Block block; scan_next(scan, &block);) {
        if (is_small(&block) && block_unpack(&block, &content)) {
            add_members(&rewrite->builder, &block, &content);
        } else {
            builder_flush(&rewrite->builder);
            write_block(rewrite, &block);
        }
    }
    block_content_free(&content);
}

/* What needs a lost object goes too. It is then no longer known, so a launch records it again. */
static void repair(Rewrite *rewrite, BlockScan *scan)
{
    Checker checker = {.visitor = builder_visitor(&rewrite->builder)};
    for (Block block; scan_next(scan, &block);)
        checker_take(&checker, &block);
    checker_free(&checker);
}

static bool rewrite_file(int folder, const char *name, int fd, bool is_damaged)
{
    Rewrite rewrite = {.builder = {.emit = write_block, .context = &rewrite}};
    if (file_draft_open(&rewrite.draft, folder, name, 0600, FILE_SYNC | FILE_ONLY_WRITER) != 0)
        return false;
    BlockScan scan = scan_begin(fd, 0, SCAN_CONTENT);
    (is_damaged ? repair : merge)(&rewrite, &scan);
    builder_flush(&rewrite.builder);
    return file_draft_close(&rewrite.draft, rewrite.error != 0 ? rewrite.error : scan.error) == 0;
}

static uint64_t repack_file(int folder, const char *name)
{
    int fd = openat(folder, name, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return 0;
    Survey found = survey(fd);
    bool is_rewritten = found.is_due && rewrite_file(folder, name, fd, found.damaged_bytes > 0);
    close(fd);
    return is_rewritten ? found.damaged_bytes : 0;
}

uint64_t repack_if_needed(int folder)
{
    return repack_file(folder, RECORDING_CURRENT_FILE) + repack_file(folder, RECORDING_OLDER_FILE);
}

void repack_after_damage(const char *folder)
{
    int fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd < 0)
        return;
    uint64_t removed = flock(fd, LOCK_EX | LOCK_NB) == 0 ? repack_if_needed(fd) : 0;
    if (removed > 0) {
        RecordingLabel label = recording_label_read(folder);
        label.losses.damaged_bytes += removed;
        recording_label_write(folder, &label);
    }
    close(fd);
}
