/* What the tests of export files share. */
#ifndef SPVCACHE_TESTS_TRANSFER_TRANSFER_H
#define SPVCACHE_TESTS_TRANSFER_TRANSFER_H

#include "tests/support/support.h"
#include "tools/transfer/writer.h"

/* A writer into memory. */
TransferWriter draft_begin(void);
TestBytes draft_end(TransferWriter *writer);

TestBytes draft_pack(TestBytes module);
void draft_add_module(TransferWriter *writer, TestBytes module);

/* Adds a module with one entry. */
void draft_add(TransferWriter *writer, TestBytes module, const char *application);

/* A frame with a right checksum around any body. */
TestBytes draft_frame(uint32_t version, const void *body, size_t size);

TestBytes joined(TestBytes first, TestBytes second);

TCase *format_case(void);
TCase *commands_case(void);
TCase *large_case(void);

#endif
