/* Export files that are written into memory, for the tests to start from. */
#include "tests/transfer/transfer.h"

#include <stdlib.h>
#include <string.h>

static int collect(void *list, const void *bytes, size_t size)
{
    memcpy(byte_list_extend(list, size), bytes, size);
    return 0;
}

static TestBytes keep(ByteList *list)
{
    TestBytes bytes = {memcpy(test_alloc(list->size + 1), list->data, list->size), list->size};
    free(list->data);
    return bytes;
}

TransferWriter draft_begin(void)
{
    return writer_begin(collect, test_alloc(sizeof(ByteList)));
}

TestBytes draft_end(TransferWriter *writer)
{
    writer_end(writer, true);
    return keep(writer->context);
}

TestBytes draft_pack(TestBytes module)
{
    Packer packer = {0};
    StoreBytes packed = packer_pack(&packer, PACKING_SMALL, (StoreBytes){module.data, module.size});
    TestBytes copy = {memcpy(test_alloc(packed.size), packed.data, packed.size), packed.size};
    packer_free(&packer);
    return copy;
}

void draft_add_module(TransferWriter *writer, TestBytes module)
{
    TestBytes packed = draft_pack(module);
    writer_add_module(writer, (ProtocolBytes){packed.data, packed.size}, (uint32_t)module.size);
}

void draft_add(TransferWriter *writer, TestBytes module, const char *application)
{
    draft_add_module(writer, module);
    writer_add_entry(writer, &(RecordEntry){.application = protocol_text(application)});
}

TestBytes draft_frame(uint32_t version, const void *body, size_t size)
{
    ByteList frame = {0};
    frames_encode(&frame, version, (ProtocolBytes){body, size});
    return keep(&frame);
}

TestBytes joined(TestBytes first, TestBytes second)
{
    TestBytes both = {test_alloc(first.size + second.size + 1), first.size + second.size};
    memcpy(both.data, first.data, first.size);
    memcpy(both.data + first.size, second.data, second.size);
    return both;
}
