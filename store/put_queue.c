#include "store/put_queue.h"

void put_memory_trim(PutMemory *memory)
{
    chunks_trim(&memory->puts);
    chunks_trim(&memory->contents);
}

static StoreBytes copy_text(char **out, StoreBytes text, size_t most)
{
    StoreBytes copy = {*out, text.size < most ? text.size : most};
    if (copy.size > 0) {
        *out = mempcpy(*out, text.data, copy.size);
    }
    return copy;
}

/* Empty bytes need no memory. */
static bool duplicate(PutMemory *memory, StoreBytes bytes, StoreBytes *copy)
{
    *copy = (StoreBytes){0};
    if (!bytes.data || bytes.size == 0) {
        return true;
    }
    void *data = chunks_alloc(&memory->contents, bytes.size);
    *copy = (StoreBytes){data ? memcpy(data, bytes.data, bytes.size) : NULL, bytes.size};
    return data;
}

Put *put_create(PutMemory *memory, const StoreKey *key, const StoreResult *result,
                uint64_t optimizer_version, uint64_t now)
{
    size_t texts_size = key->request.size + result->reason.size + result->application.size;
    Put *put = chunks_alloc(&memory->puts, sizeof *put + texts_size);
    if (!put) {
        return NULL;
    }
    *put = (Put){.entry = {.key = record_entry_key(key->owner, key->ticket, key->request),
                           .original = {key->hash, {.size = key->module.size}},
                           .result.code.size = result->code.size}};
    Result *kept = &put->entry.result;
    char *texts = put->texts;
    kept->request = copy_text(&texts, key->request, SIZE_MAX);
    kept->reason = copy_text(&texts, result->reason, RECORD_MAX_TEXT);
    kept->application = copy_text(&texts, result->application, RECORD_MAX_TEXT);
    kept->fields = (ResultFields){.optimizer_version = optimizer_version,
                                  .optimizer_nanoseconds = result->optimizer_nanoseconds,
                                  .created = now,
                                  .module_size = (uint32_t)key->module.size,
                                  .outcome = (uint8_t)result->outcome,
                                  .reason_code = result->reason_code,
                                  .reason_size = (uint8_t)kept->reason.size,
                                  .application_size = (uint8_t)kept->application.size};
    if (!duplicate(memory, result->code, &kept->code.bytes) ||
        !duplicate(memory, key->module, &put->entry.original.module.bytes)) {
        put_destroy(put);
        return NULL;
    }
    return put;
}

void put_destroy(Put *put)
{
    if (put) {
        chunks_free(put->entry.result.code.bytes.data);
        chunks_free(put->entry.original.module.bytes.data);
        chunks_free(put);
    }
}

size_t put_size(const Put *put)
{
    const FileEntry *entry = &put->entry;
    return sizeof *put + entry->result.request.size + entry->result.code.bytes.size +
           entry->original.module.bytes.size;
}

static Content pack(PutMemory *memory, Packer *packer, Packing packing, Content content)
{
    StoreBytes packed = content.bytes;
    if (packed.data && !(packed = packer_pack(packer, packing, content.bytes)).data) {
        return content;
    }
    Content copy = {.size = content.size,
                    .packed = true,
                    .checksum = digest_checksum(packed.data, packed.size)};
    return duplicate(memory, packed, &copy.bytes) ? copy : content;
}

PackedContents put_pack(PutMemory *memory, const Put *put, Packer *packer)
{
    return (PackedContents){pack(memory, packer, PACKING_FAST, put->entry.result.code),
                            pack(memory, packer, PACKING_SMALL, put->entry.original.module)};
}

static void replace(Content *content, Content packed)
{
    if (packed.packed) {
        chunks_free(content->bytes.data);
        *content = packed;
    }
}

void put_adopt(Put *put, PackedContents contents)
{
    replace(&put->entry.result.code, contents.code);
    replace(&put->entry.original.module, contents.module);
}

bool put_is_packed(const Put *put)
{
    return put->entry.result.code.packed && put->entry.original.module.packed;
}

void put_queue_init(PutQueue *queue)
{
    *queue = (PutQueue){0};
    STAILQ_INIT(&queue->puts);
}

bool put_queue_add(PutQueue *queue, Put *put)
{
    bool brings_original = put->entry.original.module.bytes.data;
    if ((brings_original && !set_put(&queue->by_original, put, ORIGINAL_KEY_SIZE)) ||
        !set_put(&queue->by_entry, put, sizeof(EntryKey))) {
        set_remove(&queue->by_original, put, ORIGINAL_KEY_SIZE);
        return false;
    }
    STAILQ_INSERT_TAIL(&queue->puts, put, next);
    queue->first_unpacked = queue->first_unpacked ? queue->first_unpacked : put;
    queue->count++;
    queue->unpacked_count++;
    queue->size += put_size(put);
    queue->unpacked_size += put_size(put);
    return true;
}

void put_queue_adopt_packed(PutQueue *queue, PackedContents contents)
{
    Put *put = queue->first_unpacked;
    queue->first_unpacked = STAILQ_NEXT(put, next);
    queue->unpacked_count--;
    queue->unpacked_size -= put_size(put);
    queue->size -= put_size(put);
    put_adopt(put, contents);
    queue->size += put_size(put);
}

Put *put_queue_take_first(PutQueue *queue)
{
    Put *put = STAILQ_FIRST(&queue->puts);
    STAILQ_REMOVE_HEAD(&queue->puts, next);
    set_remove(&queue->by_entry, put, sizeof(EntryKey));
    set_remove(&queue->by_original, put, ORIGINAL_KEY_SIZE);
    queue->count--;
    queue->size -= put_size(put);
    return put;
}
