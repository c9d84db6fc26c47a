/* library_open: only ids and uses stay in memory, beside the blocks that were needed last. */
#include "tools/recordings/library.h"

#include "base/hash.h"
#include "recording/decode.h"
#include "tools/common/alloc.h"
#include "tools/common/index.h"
#include "tools/recordings/repack.h"
#include "tools/recordings/scan.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <vulkan/vulkan_core.h>

enum { CACHED_BLOCKS = 128, CACHED_BYTES = 32 << 20 };

typedef struct BlockPlace {
    int fd;
    uint32_t size;
    uint64_t offset;
    bool is_damaged;
} BlockPlace;

typedef struct CachedBlock {
    size_t number;
    uint64_t last_use; /* 0 if it is free */
    BlockContent content;
} CachedBlock;

typedef struct Reader {
    PipelineSource source;
    RecordingFile *files;
    size_t file_count;
    char **folders;
    size_t folder_count;
    BlockPlace *blocks;
    size_t block_count;
    Index objects; /* block number * BLOCK_MAX_ENTRIES + the place within it */
    Use *uses;     /* the local ones first, until they are sorted */
    size_t use_count;
    size_t local_count;
    CachedBlock cache[CACHED_BLOCKS];
    uint64_t clock;
    ByteList scratch;
    bool met_damage;
} Reader;

/* ---- Objects ---- */

static CachedBlock *free_a_slot(Reader *reader, size_t wanted_bytes)
{
    for (;;) {
        CachedBlock *unused = NULL;
        CachedBlock *oldest = NULL;
        size_t bytes = wanted_bytes;
        for (CachedBlock *slot = reader->cache; slot < reader->cache + CACHED_BLOCKS; slot++) {
            bytes += slot->content.bytes.size;
            if (slot->last_use == 0)
                unused = slot;
            else if (!oldest || slot->last_use < oldest->last_use)
                oldest = slot;
        }
        if (!oldest || (unused && bytes <= CACHED_BYTES))
            return unused;
        block_content_free(&oldest->content);
        oldest->last_use = 0;
    }
}

static CachedBlock *load_block(Reader *reader, size_t number)
{
    for (CachedBlock *slot = reader->cache; slot < reader->cache + CACHED_BLOCKS; slot++)
        if (slot->last_use != 0 && slot->number == number)
            return slot;
    BlockPlace *place = &reader->blocks[number];
    Block block;
    if (!place->is_damaged &&
        scan_read_block(place->fd, place->offset, place->size, &reader->scratch, &block)) {
        CachedBlock *slot = free_a_slot(reader, block.content_size);
        slot->number = number;
        if (block_unpack(&block, &slot->content))
            return slot;
        block_content_free(&slot->content);
    }
    place->is_damaged = true;
    return NULL;
}

static bool get(PipelineSource *source, ObjectId id, Object *object)
{
    Reader *reader = (Reader *)source;
    uint64_t place = 0;
    CachedBlock *slot = index_find(&reader->objects, id, &place)
                            ? load_block(reader, place / BLOCK_MAX_ENTRIES)
                            : NULL;
    if (!slot) {
        reader->met_damage = true;
        return false;
    }
    slot->last_use = ++reader->clock;
    return block_content_get(&slot->content, place % BLOCK_MAX_ENTRIES, &reader->scratch, object);
}

/* Until damage is repaired, launches take what it hit for known, and do not record it again. */
static void close_reader(PipelineSource *source)
{
    Reader *reader = (Reader *)source;
    for (size_t i = 0; i < reader->folder_count; i++) {
        if (reader->met_damage)
            repack_after_damage(reader->folders[i]);
        free(reader->folders[i]);
    }
    for (size_t i = 0; i < reader->file_count; i++)
        if (reader->files[i].fd >= 0)
            close(reader->files[i].fd);
    for (size_t i = 0; i < CACHED_BLOCKS; i++)
        block_content_free(&reader->cache[i].content);
    index_free(&reader->objects);
    free(reader->scratch.data);
    free(reader->folders);
    free(reader->files);
    free(reader->blocks);
    free(reader->uses);
    free(reader);
}

/* ---- Opening ---- */

static void index_block(Reader *reader, const BlockScan *scan, const Block *block)
{
    size_t number = reader->block_count++;
    size_t size = block_size(block);
    reader->blocks = alloc_room(reader->blocks, number, sizeof *reader->blocks);
    reader->blocks[number] = (BlockPlace){scan->fd, (uint32_t)size, scan->offset - size, false};
    for (size_t i = 0; i < block->object_count; i++)
        index_add(&reader->objects, block_object(block, i).id,
                  (uint64_t)number * BLOCK_MAX_ENTRIES + i);
    for (size_t i = 0; i < block->use_count; i++) {
        reader->uses = alloc_room(reader->uses, reader->use_count, sizeof *reader->uses);
        reader->uses[reader->use_count++] = block_use(block, i);
    }
}

static void index_file(Reader *reader, const RecordingFile *file, RecordingCounts *counts)
{
    BlockScan scan = scan_begin(file->fd, 0, SCAN_DIRECTORIES);
    for (Block block; scan_next(&scan, &block);)
        index_block(reader, &scan, &block);
    while (!file->is_imported && reader->local_count < reader->use_count)
        reader->uses[reader->local_count++].is_local = true;
    counts->damaged_bytes += scan.damaged_bytes;
    counts->is_newer |= scan.is_newer;
    if (counts->error == 0)
        counts->error = file->error != 0 ? file->error : scan.error;
}

static uint64_t hash_name(uint64_t seed, const char *name)
{
    return hash_bytes(seed, name, name ? strlen(name) : 0);
}

/* A hash of the application's and the engine's names. */
static bool application_key(Reader *reader, ObjectId device, uint64_t *key)
{
    Object object;
    if (!get(&reader->source, device, &object) || object.kind != OBJECT_DEVICE)
        return false;
    Decoded decoded;
    bool is_sound = decode_object(&decoded, &object, NULL) == DECODE_OK;
    const VkInstanceCreateInfo *instance = decoded.instance_info;
    const VkApplicationInfo *names = is_sound ? instance->pApplicationInfo : NULL;
    *key = names ? hash_name(hash_name(0, names->pApplicationName), names->pEngineName) : 0;
    decoded_free(&decoded);
    return is_sound;
}

/* The stranger's features and extensions follow their GPU. The game will ask with those of ours. */
static void use_local_devices(Reader *reader)
{
    Index latest = {0};  /* from an application's key to a local use */
    Index choices = {0}; /* from a device to the use whose device stands for it */
    uint64_t key = 0;
    for (size_t i = reader->local_count; i-- > 0;)
        if (index_add(&choices, reader->uses[i].device, i) &&
            application_key(reader, reader->uses[i].device, &key))
            index_add(&latest, key, i);
    index_free(&choices);
    for (size_t i = reader->local_count; i < reader->use_count; i++) {
        ObjectId *device = &reader->uses[i].device;
        uint64_t choice = i;
        if (!index_find(&choices, *device, &choice)) {
            if (application_key(reader, *device, &key))
                index_find(&latest, key, &choice);
            index_add(&choices, *device, choice);
        }
        *device = reader->uses[choice].device;
    }
    index_free(&choices);
    index_free(&latest);
}

static void drop_repeats(Reader *reader, RecordingCounts *counts)
{
    Index seen = {0};
    size_t kept = 0;
    for (size_t i = 0; i < reader->use_count; i++) {
        if (index_add(&seen, use_key(&reader->uses[i]), 0)) {
            reader->uses[kept++] = reader->uses[i];
            counts->imported += i >= reader->local_count;
        }
    }
    counts->pipelines = reader->use_count = kept;
    index_free(&seen);
}

/* Those of one millisecond go in the file's order, in which they are quickest to read. */
static int compare_earliest_first(const void *first, const void *second, void *objects)
{
    const Use *a = first;
    const Use *b = second;
    if (a->milliseconds != b->milliseconds)
        return a->milliseconds > b->milliseconds ? 1 : -1;
    uint64_t place_a = 0;
    uint64_t place_b = 0;
    index_find(objects, a->pipeline, &place_a);
    index_find(objects, b->pipeline, &place_b);
    return (place_a > place_b) - (place_a < place_b);
}

static void note_folders(Reader *reader, const GameRecording *recording)
{
    reader->folders = alloc_array(1 + recording->import_count, sizeof(char *));
    if (recording->is_local)
        reader->folders[reader->folder_count++] = alloc_format("%s", recording->folder);
    for (size_t i = 0; i < recording->import_count; i++)
        reader->folders[reader->folder_count++] = alloc_format("%s", recording->imports[i]);
}

PipelineSource *library_open(const GameRecording *recording, RecordingCounts *counts)
{
    Reader *reader = alloc_array(1, sizeof *reader);
    RecordingCounts found = {0};
    note_folders(reader, recording);
    reader->files = library_open_files(recording, &reader->file_count);
    for (size_t i = 0; i < reader->file_count; i++)
        index_file(reader, &reader->files[i], &found);
    if (reader->local_count > 0 && reader->use_count > reader->local_count)
        use_local_devices(reader);
    drop_repeats(reader, &found);
    if (reader->use_count > 0)
        qsort_r(reader->uses, reader->use_count, sizeof(Use), compare_earliest_first,
                &reader->objects);
    reader->source = (PipelineSource){reader->uses, reader->use_count, get, close_reader};
    if (counts)
        *counts = found;
    return &reader->source;
}
