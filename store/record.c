#include "store/record.h"

#include "store/digest.h"

#include <endian.h>

enum { LONGEST_UNCOUNTED_REQUEST = 1024 };

/* The details follow it, and then the packed content. */
typedef struct RecordHead {
    uint64_t checksum; /* of the key, and of all from the next field to the end of the details */
    uint64_t content_checksum;
    uint32_t content_size; /* unpacked */
    uint32_t details_size;
} RecordHead;

OwnerKey record_owner_key(uint32_t owner)
{
    OwnerKey key;
    owner = htobe32(owner);
    memcpy(key.bytes, &owner, sizeof owner);
    return key;
}

uint32_t record_owner(OwnerKey key)
{
    uint32_t owner;
    memcpy(&owner, key.bytes, sizeof owner);
    return be32toh(owner);
}

EntryKey record_entry_key(uint32_t owner, StoreTicket ticket, StoreBytes request)
{
    EntryKey key = {.owner = record_owner_key(owner), .ticket = ticket};
    uint64_t checksum = htobe64(digest_checksum(request.data, request.size));
    memcpy(key.request, &checksum, sizeof checksum);
    return key;
}

static uint64_t head_checksum(StoreBytes key, const uint8_t *record, size_t details_size)
{
    size_t start = offsetof(RecordHead, content_checksum);
    return digest_extend(digest_checksum(key.data, key.size), record + start,
                         sizeof(RecordHead) - start + details_size);
}

Record record_of_original(const EntryKey *key, const Original *original)
{
    return (Record){
        {key, ORIGINAL_KEY_SIZE}, {{&original->hash, sizeof original->hash}}, &original->module};
}

Record record_of_result(const EntryKey *key, const Result *result)
{
    StoreBytes fields = {&result->fields, sizeof result->fields};
    return (Record){{key, sizeof *key},
                    {fields, result->reason, result->application, result->request},
                    &result->code};
}

static size_t details_size(const Record *record)
{
    size_t size = 0;
    for (size_t i = 0; i < sizeof record->details / sizeof *record->details; i++) {
        size += record->details[i].size;
    }
    return size;
}

size_t record_size(Record record)
{
    return sizeof(RecordHead) + details_size(&record) + record.content->bytes.size;
}

static uint8_t *append(uint8_t *out, StoreBytes bytes)
{
    return bytes.size > 0 ? mempcpy(out, bytes.data, bytes.size) : out;
}

void record_write(Record record, uint8_t *out)
{
    RecordHead head = {.content_checksum = record.content->checksum,
                       .content_size = (uint32_t)record.content->size,
                       .details_size = (uint32_t)details_size(&record)};
    uint8_t *next = append(out, (StoreBytes){&head, sizeof head});
    for (size_t i = 0; i < sizeof record.details / sizeof *record.details; i++) {
        next = append(next, record.details[i]);
    }
    append(next, record.content->bytes);
    head.checksum = head_checksum(record.key, out, head.details_size);
    memcpy(out, &head.checksum, sizeof head.checksum);
}

/* Splits the first `size` bytes off `rest`. */
static bool take(StoreBytes *rest, size_t size, StoreBytes *taken)
{
    if (size > rest->size) {
        return false;
    }
    *taken = (StoreBytes){rest->data, size};
    *rest = (StoreBytes){(const uint8_t *)rest->data + size, rest->size - size};
    return true;
}

static bool take_copy(StoreBytes *rest, size_t size, void *out)
{
    StoreBytes taken;
    return take(rest, size, &taken) && memcpy(out, taken.data, size);
}

static bool read_record(StoreBytes key, StoreBytes stored, StoreBytes *details, Content *content)
{
    RecordHead head;
    StoreBytes rest = stored;
    if (!take_copy(&rest, sizeof head, &head) || !take(&rest, head.details_size, details)) {
        return false;
    }
    *content = (Content){rest, head.content_size, true, head.content_checksum};
    return head.checksum == head_checksum(key, stored.data, details->size);
}

bool record_read_original(const EntryKey *key, StoreBytes stored, Original *original)
{
    StoreBytes details;
    return read_record((StoreBytes){key, ORIGINAL_KEY_SIZE}, stored, &details, &original->module) &&
           take_copy(&details, sizeof original->hash, &original->hash);
}

bool record_read_result(const EntryKey *key, StoreBytes stored, Result *result)
{
    StoreBytes *rest = &result->request;
    return read_record((StoreBytes){key, sizeof *key}, stored, rest, &result->code) &&
           take_copy(rest, sizeof result->fields, &result->fields) &&
           take(rest, result->fields.reason_size, &result->reason) &&
           take(rest, result->fields.application_size, &result->application);
}

bool record_content_is_sound(const Content *content)
{
    return !content->packed ||
           digest_checksum(content->bytes.data, content->bytes.size) == content->checksum;
}

uint64_t record_counted_bytes(const Result *result)
{
    size_t request = result->request.size;
    return result->code.size + (request > LONGEST_UNCOUNTED_REQUEST ? request : 0);
}
