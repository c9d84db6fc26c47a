/*
 * A writer shares a lock on the folder for as long as it is open, and locks the file for each
 * block. So the file is replaced or renamed only by a writer that is alone.
 *
 * Nothing says when a known pipeline was last used, since the layer does not report those. Instead
 * a file that has grown past half the bound becomes the older one. Launches then record again what
 * they still use, and once they need the room, the older file holds nothing else of value.
 */
#include "tools/recordings/writer.h"

#include "base/file.h"
#include "recording/decode.h"
#include "tools/common/alloc.h"
#include "tools/common/index.h"
#include "tools/common/path.h"
#include "tools/recordings/repack.h"
#include "tools/recordings/scan.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

struct RecordingWriter {
    Game game;
    char *path; /* of the folder */
    int folder;
    int file;
    uint64_t most_bytes;
    uint64_t end; /* of the blocks that are in `known` */
    Index known;  /* ids of objects and keys of uses, on disk or in the builder */
    BlockBuilder builder;
    RecordingOutcome outcome;
};

const char *recording_error_text(int error)
{
    if (error == EFBIG)
        return "the recording is as large as the setting recording-size allows";
    return error == EPROTONOSUPPORT ? "the recording needs a newer spvcache" : strerror(error);
}

static void visit_blocks(BlockScan *scan, const KnownVisitor *visitor)
{
    for (Block block; scan_next(scan, &block);) {
        for (size_t i = 0; i < block.object_count; i++)
            visitor->object(visitor->context, block_object(&block, i).id);
        for (size_t i = 0; i < block.use_count; i++) {
            Use use = block_use(&block, i);
            visitor->use(visitor->context, &use);
        }
    }
}

void recording_visit_known(const Game *game, const KnownVisitor *visitor)
{
    char *folder = recording_folder_path(game, RECORDING_LOCAL);
    char *path = folder ? path_join(folder, RECORDING_CURRENT_FILE) : NULL;
    int fd = path ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (fd >= 0) {
        BlockScan scan = scan_begin(fd, 0, SCAN_DIRECTORIES);
        visit_blocks(&scan, visitor);
        close(fd);
    }
    free(path);
    free(folder);
}

static bool is_known(const RecordingWriter *writer, uint64_t key)
{
    return index_find(&writer->known, key, &(uint64_t){0});
}

static void know_object(void *known, ObjectId id)
{
    index_add(known, id, 0);
}

static void know_use(void *known, const Use *use)
{
    index_add(known, use_key(use), 0);
}

/* With the file locked, half a block at its end can only be from a writer that was killed. */
static int catch_up(RecordingWriter *writer)
{
    BlockScan scan = scan_begin(writer->file, writer->end, SCAN_DIRECTORIES);
    visit_blocks(&scan, &(KnownVisitor){know_object, know_use, &writer->known});
    if (scan.is_newer || scan.error != 0)
        return scan.is_newer ? EPROTONOSUPPORT : scan.error;
    if (scan.end < writer->end)
        return EIO; /* somebody has cut off what this writer counts on */
    writer->end = scan.offset;
    if (scan.offset == scan.end)
        return 0;
    if (scan.damaged_bytes > 0) { /* left for the repair, which counts it */
        writer->end = scan.end;
        return 0;
    }
    return ftruncate(writer->file, (off_t)scan.offset) == 0 ? 0 : errno;
}

static int drop_older(RecordingWriter *writer, int older)
{
    uint64_t dropped = 0;
    BlockScan scan = scan_begin(older, 0, SCAN_DIRECTORIES);
    for (Block block; scan_next(&scan, &block);) {
        for (size_t i = 0; i < block.use_count; i++) {
            Use use = block_use(&block, i);
            dropped += !is_known(writer, use_key(&use));
        }
    }
    if (unlinkat(writer->folder, RECORDING_OLDER_FILE, 0) != 0)
        return errno;
    writer->outcome.losses.dropped += dropped;
    return 0;
}

/* A quarter is kept free, so that the next file has that much before it displaces this one. */
static int make_room(RecordingWriter *writer, size_t size)
{
    uint64_t needed = writer->end + size;
    int verdict = needed > writer->most_bytes / 4 * 3 ? EFBIG : 0;
    int older = openat(writer->folder, RECORDING_OLDER_FILE, O_RDONLY | O_CLOEXEC);
    if (older < 0)
        return verdict;
    bool fits = needed + (uint64_t)lseek(older, 0, SEEK_END) <= writer->most_bytes;
    bool is_due = verdict == 0 ? !fits : writer->end > writer->most_bytes / 2;
    int error = is_due ? drop_older(writer, older) : 0;
    close(older);
    return error != 0 ? error : verdict;
}

static int append_locked(RecordingWriter *writer, const Block *block)
{
    int error = catch_up(writer);
    if (error == 0)
        error = make_room(writer, block_size(block));
    if (error != 0)
        return error;
    error = file_write(writer->file, block->bytes, block_size(block));
    if (error == 0)
        writer->end += block_size(block);
    else
        catch_up(writer); /* gives a full disk its room back */
    return error;
}

static void lock(int fd, int operation)
{
    while (flock(fd, operation) != 0 && errno == EINTR) {
    }
}

/* Nothing follows a block that was lost, since it might need what that one held. */
static void append(void *context, const Block *block)
{
    RecordingWriter *writer = context;
    RecordingOutcome *outcome = &writer->outcome;
    if (outcome->error == 0) {
        lock(writer->file, LOCK_EX);
        outcome->error = append_locked(writer, block);
        lock(writer->file, LOCK_UN);
    }
    *(outcome->error == 0 ? &outcome->added : &outcome->losses.left_out) += block->use_count;
}

/* Called with the file locked. */
static int update_label(const RecordingWriter *writer, bool has_ended)
{
    RecordingLabel label = recording_label_read(writer->path);
    const RecordingLosses *losses = &writer->outcome.losses;
    bool has_news = has_ended && (losses->dropped > 0 || losses->damaged_bytes > 0 ||
                                  losses->left_out != label.losses.left_out);
    if (!has_news && game_is_same(&label.game, &writer->game))
        return 0;
    label.game = writer->game;
    if (has_ended)
        label.losses = (RecordingLosses){label.losses.dropped + losses->dropped, losses->left_out,
                                         label.losses.damaged_bytes + losses->damaged_bytes};
    return recording_label_write(writer->path, &label);
}

static int open_files(RecordingWriter *writer)
{
    int error = writer->path ? file_make_folders(writer->path, S_IRWXU) : ENOENT;
    if (error != 0)
        return error;
    writer->folder = open(writer->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (writer->folder < 0)
        return errno;
    lock(writer->folder, LOCK_SH);
    writer->file = openat(writer->folder, RECORDING_CURRENT_FILE,
                          O_RDWR | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
    if (writer->file < 0)
        return errno;
    lock(writer->file, LOCK_EX);
    error = catch_up(writer);
    if (error == 0)
        error = update_label(writer, false);
    lock(writer->file, LOCK_UN);
    return error;
}

static RecordingWriter *open_writer(const Game *game, RecordingOrigin origin, uint64_t most_bytes)
{
    RecordingWriter *writer = alloc_array(1, sizeof *writer);
    *writer = (RecordingWriter){
        .game = *game,
        .path = recording_folder_path(game, origin),
        .folder = -1,
        .file = -1,
        .most_bytes = most_bytes,
        .builder = {.emit = append, .context = writer},
    };
    writer->outcome.error = open_files(writer);
    return writer;
}

RecordingWriter *recording_writer_open(const Game *game, uint64_t most_bytes)
{
    return open_writer(game, RECORDING_LOCAL, most_bytes);
}

RecordingWriter *recording_writer_open_import(const Game *game, uint64_t most_bytes)
{
    return open_writer(game, RECORDING_IMPORTED, most_bytes);
}

/* What seems to be missing may have come from another writer in the meantime. */
static bool has_object(void *context, ObjectKind kind, ObjectId id)
{
    (void)kind;
    RecordingWriter *writer = context;
    if (writer->outcome.error == 0 && !is_known(writer, id)) {
        lock(writer->file, LOCK_EX);
        writer->outcome.error = catch_up(writer);
        lock(writer->file, LOCK_UN);
    }
    return is_known(writer, id);
}

void recording_writer_add_object(RecordingWriter *writer, const Object *object)
{
    if (writer->outcome.error == 0 && !is_known(writer, object->id) &&
        object->size <= BLOCK_MAX_OBJECT &&
        decode_dependencies(object, has_object, writer) == DECODE_OK &&
        index_add(&writer->known, object->id, 0))
        builder_add_object(&writer->builder, object);
}

void recording_writer_add_use(RecordingWriter *writer, const Use *use)
{
    if (!has_object(writer, OBJECT_DEVICE, use->device) ||
        !has_object(writer, OBJECT_PIPELINE, use->pipeline))
        writer->outcome.losses.left_out++;
    else if (index_add(&writer->known, use_key(use), 0))
        builder_add_use(&writer->builder, use);
}

RecordingOutcome recording_writer_flush(RecordingWriter *writer)
{
    builder_flush(&writer->builder);
    return writer->outcome;
}

/* Where there is an older file already, that goes first, when its room is needed. */
static void retire_if_large(const RecordingWriter *writer)
{
    struct stat file;
    if (fstatat(writer->folder, RECORDING_CURRENT_FILE, &file, 0) == 0 &&
        (uint64_t)file.st_size > writer->most_bytes / 2 &&
        faccessat(writer->folder, RECORDING_OLDER_FILE, F_OK, 0) != 0)
        renameat(writer->folder, RECORDING_CURRENT_FILE, writer->folder, RECORDING_OLDER_FILE);
}

static void finish_files(RecordingWriter *writer)
{
    RecordingOutcome *outcome = &writer->outcome;
    if (fdatasync(writer->file) != 0 && outcome->error == 0)
        outcome->error = errno;
    if (flock(writer->folder, LOCK_EX | LOCK_NB) == 0) {
        outcome->losses.damaged_bytes = repack_if_needed(writer->folder);
        retire_if_large(writer);
    }
    lock(writer->file, LOCK_EX);
    update_label(writer, true);
}

RecordingOutcome recording_writer_close(RecordingWriter *writer)
{
    recording_writer_flush(writer);
    if (writer->file >= 0) {
        if (writer->outcome.error != EPROTONOSUPPORT)
            finish_files(writer);
        close(writer->file);
    }
    if (writer->folder >= 0)
        close(writer->folder);
    RecordingOutcome outcome = writer->outcome;
    index_free(&writer->known);
    free(writer->path);
    free(writer);
    return outcome;
}
