/* Any bytes as an export file, and as a record's body or content with the layers around it right.
 */
#include <sys/mman.h>
#include <unistd.h>

#include "protocol/wire.h"
#include "tests/fuzz/targets/fuzz.h"
#include "tools/transfer/reader.h"
#include "tools/transfer/writer.h"

#define LAST_MODULE "the last module"

static int append(void *fd, const void *bytes, size_t size)
{
    FUZZ_ASSERT(write(*(int *)fd, bytes, size) == (ssize_t)size);
    return 0;
}

static void append_frame(int fd, uint32_t version, ProtocolBytes body)
{
    ByteList frame = {0};
    frames_encode(&frame, version, body);
    append(&fd, frame.data, frame.size);
    free(frame.data);
}

/* As one stored block of deflate. */
static void append_content(int fd, RecordKind kind, ProtocolBytes content)
{
    ByteList body = {0};
    uint8_t *at = byte_list_extend(&body, RECORD_HEAD_SIZE + 5 + content.size);
    wire_put(&at, kind, 1);
    wire_put(&at, 0, 8);
    wire_put(&at, 0, 8);
    wire_put(&at, content.size, 4);
    wire_put(&at, 1, 1);
    wire_put(&at, content.size, 2);
    wire_put(&at, ~content.size, 2);
    wire_put_bytes(&at, content);
    append_frame(fd, RECORDS_DEFLATE_VERSION, (ProtocolBytes){body.data, body.size});
    free(body.data);
}

static void check_loss(void *file_size, const Loss *loss)
{
    FUZZ_ASSERT(loss->offset + loss->bytes <= *(uint64_t *)file_size);
}

static void check_record(const Record *record)
{
    fuzz_touch(record->module.data, record->module.size);
    fuzz_touch(record->note.data, record->note.size);
    size_t count = 0;
    ProtocolBytes rest = record->entries;
    for (RecordEntry entry; record_next_entry(&rest, &entry); count++) {
        fuzz_touch(entry.application.data, entry.application.size);
        fuzz_touch(entry.options.data, entry.options.size);
    }
    FUZZ_ASSERT(count == record->entry_count && (count > 0) == (record->kind == RECORD_MODULE));
}

/* Whatever came before, the whole file at the end must be found, unless a version was refused. */
static void read_file(int fd)
{
    uint64_t size = (uint64_t)lseek(fd, 0, SEEK_CUR);
    lseek(fd, 0, SEEK_SET);
    TransferReader reader = {check_loss, &size, .scan.fd = fd};
    bool is_last = false;
    for (Record record; reader_next(&reader, &record); free(record.content)) {
        check_record(&record);
        is_last = record.module.size == strlen(LAST_MODULE) &&
                  memcmp(record.module.data, LAST_MODULE, record.module.size) == 0;
    }
    FUZZ_ASSERT(reader.failure ? strstr(reader.failure, "newer") != NULL : is_last);
    reader_release(&reader);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    int fd = memfd_create("export", 0);
    append(&fd, data, size);
    if (size > 0) {
        append_frame(fd, RECORDS_DEFLATE_VERSION, (ProtocolBytes){data, size});
        append_frame(fd, RECORDS_VERSION, (ProtocolBytes){data, size});
        append_content(fd, size % 8 ? RECORD_MODULE : RECORD_DENIAL, (ProtocolBytes){data, size});
    }
    TransferWriter writer = writer_begin(append, &fd);
    Packer packer = {0};
    StoreBytes last = {LAST_MODULE, strlen(LAST_MODULE)};
    StoreBytes packed = packer_pack(&packer, PACKING_SMALL, last);
    writer_add_module(&writer, (ProtocolBytes){packed.data, packed.size}, (uint32_t)last.size);
    packer_free(&packer);
    writer_add_entry(&writer, &(RecordEntry){0});
    writer_end(&writer, true);
    read_file(fd);
    close(fd);
    return 0;
}
