/* What the frames of an export file hold; docs/formats.md gives the bytes. */
#ifndef SPVCACHE_TOOLS_TRANSFER_RECORDS_H
#define SPVCACHE_TOOLS_TRANSFER_RECORDS_H

#include "protocol/deny.h"
#include "store/packing.h"
#include "tools/recordings/block.h"
#include "tools/transfer/frames.h"

enum {
    RECORDS_DEFLATE_VERSION = 1, /* only read */
    RECORDS_VERSION = 2,
    RECORD_HEAD_SIZE = 21,
    /* A module with more entries than these two allow is written again, with the rest. */
    RECORD_MAX_ENTRIES = 4096,
    RECORD_MAX_LIST = 4 << 20,
    RECORD_MAX_CONTENT = 4 + PROTOCOL_MAX_MODULE + RECORD_MAX_LIST,
};

typedef enum RecordKind {
    RECORD_START = 0,
    RECORD_MODULE = 1,
    RECORD_DENIAL = 2,
    RECORD_END = 3,
    RECORD_PIPELINES = 4,
} RecordKind;

/* Each record has that of the records before it, which tells a reader how much it has missed. */
typedef struct RecordCount {
    uint64_t entries;
    uint64_t denials;
} RecordCount;

/* One request for a record's module. */
typedef struct RecordEntry {
    ProtocolBytes application;
    ProtocolBytes options; /* as on the wire */
} RecordEntry;

typedef struct Record {
    RecordKind kind;
    RecordCount before;
    uint8_t *content; /* holds the bytes below; the record's owner frees it */
    size_t content_size;
    ProtocolBytes module;
    ProtocolBytes entries; /* for record_next_entry */
    size_t entry_count;
    ProtocolHash hash; /* of a denial */
    ProtocolBytes note;
    uint32_t steam_id; /* this and the rest are of pipelines */
    ProtocolBytes game;
    BlockState block_state; /* sound or newer */
    Block block;
} Record;

/* Starts as zeros. */
typedef struct RecordDecoder {
    struct libdeflate_decompressor *inflater;
    Packer packer;
    bool skips_modules; /* their records then come without content */
} RecordDecoder;

/* False, with nothing to free, if the frame holds no record. */
bool record_decode(RecordDecoder *decoder, const FoundFrame *frame, Record *record);
void record_decoder_release(RecordDecoder *decoder);

/* Takes one off the front of `entries`. False at the end. */
bool record_next_entry(ProtocolBytes *entries, RecordEntry *entry);

#endif
