/* library_open. Its tables take 4 bytes for a use or an object, and all else stays in the files. */
#include "tools/recordings/library.h"

#include "base/hash.h"
#include "recording/decode.h"
#include "tools/common/alloc.h"
#include "tools/common/index.h"
#include "tools/common/numbers.h"
#include "tools/recordings/object_table.h"
#include "tools/recordings/repack.h"
#include "tools/recordings/use_table.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <vulkan/vulkan_core.h>

typedef struct Reader {
    PipelineSource source;
    RecordingFile *files;
    size_t file_count;
    char **folders;
    size_t folder_count;
    ObjectTable objects;
    UseTable uses; /* the local ones first */
    size_t local_count;
    Index devices;   /* from an imported one to the one that stands for it */
    uint32_t *order; /* the numbers of the source's uses */
} Reader;

static bool get(PipelineSource *source, ObjectId id, Object *object)
{
    return object_table_get(&((Reader *)source)->objects, id, object);
}

static Use read_use(Reader *reader, size_t number)
{
    Use use = use_table_get(&reader->uses, number);
    use.is_local = number < reader->local_count;
    if (!use.is_local)
        index_find(&reader->devices, use.device, &use.device);
    return use;
}

static Use get_use(PipelineSource *source, size_t index)
{
    Reader *reader = (Reader *)source;
    return read_use(reader, reader->order[index]);
}

/* Until damage is repaired, launches take what it hit for known, and do not record it again. */
static void close_reader(PipelineSource *source)
{
    Reader *reader = (Reader *)source;
    for (size_t i = 0; i < reader->folder_count; i++) {
        if (reader->objects.met_damage)
            repack_after_damage(reader->folders[i]);
        free(reader->folders[i]);
    }
    for (size_t i = 0; i < reader->file_count; i++)
        if (reader->files[i].fd >= 0)
            close(reader->files[i].fd);
    object_table_free(&reader->objects);
    use_table_free(&reader->uses);
    index_free(&reader->devices);
    free(reader->folders);
    free(reader->files);
    free(reader->order);
    free(reader);
}

static void index_file(Reader *reader, const RecordingFile *file, RecordingCounts *counts)
{
    BlockScan scan = scan_begin(file->fd, 0, SCAN_DIRECTORIES);
    for (Block block; scan_next(&scan, &block);) {
        object_table_add(&reader->objects, &scan, &block);
        use_table_add(&reader->uses, &scan, &block);
    }
    if (!file->is_imported)
        reader->local_count = reader->uses.count;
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
    Index seen = {0};
    Index latest = {0}; /* from an application's key to a local device */
    uint64_t key = 0;
    for (size_t i = reader->local_count; i-- > 0;) {
        ObjectId device = use_table_get(&reader->uses, i).device;
        if (index_add(&seen, device, 0) && application_key(reader, device, &key))
            index_add(&latest, key, device);
    }
    index_free(&seen);
    for (size_t i = reader->local_count; i < reader->uses.count; i++) {
        ObjectId device = use_table_get(&reader->uses, i).device;
        ObjectId local = 0;
        if (index_add(&seen, device, 0) && application_key(reader, device, &key) &&
            index_find(&latest, key, &local))
            index_add(&reader->devices, device, local);
    }
    index_free(&seen);
    index_free(&latest);
}

/* False if the use was there. The set has a free slot, and is a third of an Index's size. */
static bool add_to_set(uint64_t *slots, size_t slot_count, const Use *use)
{
    /* An import chooses its ids, but it cannot know the table's address. */
    uint64_t key =
        hash_bytes((uintptr_t)slots + use->device, &use->pipeline, sizeof use->pipeline) | 1;
    size_t at = (key >> 1) % slot_count;
    while (slots[at] != 0 && slots[at] != key)
        at = (at + 1) % slot_count;
    bool is_new = slots[at] == 0;
    slots[at] = key;
    return is_new;
}

/* Each use's time above its number, but for repeats. Sets the counts. */
static uint64_t *list_distinct_uses(Reader *reader, RecordingCounts *counts)
{
    size_t slot_count = reader->uses.count + reader->uses.count / 4 + 1;
    uint64_t *slots = alloc_array(slot_count, sizeof *slots);
    uint64_t *list = alloc_array(reader->uses.count + 1, sizeof *list);
    for (size_t i = 0; i < reader->uses.count; i++) {
        Use use = read_use(reader, i);
        if (add_to_set(slots, slot_count, &use)) {
            list[counts->pipelines++] = (uint64_t)use.milliseconds << 32 | i;
            counts->imported += !use.is_local;
        }
    }
    free(slots);
    return list;
}

/* Those of one millisecond go in the files' order, in which they are quickest to read. */
static void order_uses(Reader *reader, RecordingCounts *counts)
{
    uint64_t *list = list_distinct_uses(reader, counts);
    numbers_sort(list, counts->pipelines);
    reader->order = alloc_array(counts->pipelines + 1, sizeof *reader->order);
    for (size_t i = 0; i < counts->pipelines; i++)
        reader->order[i] = (uint32_t)list[i];
    free(list);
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
    if (reader->local_count > 0 && reader->uses.count > reader->local_count)
        use_local_devices(reader);
    order_uses(reader, &found);
    reader->source = (PipelineSource){found.pipelines, get_use, get, close_reader};
    if (counts)
        *counts = found;
    return &reader->source;
}
