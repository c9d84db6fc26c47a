/* Damage is told at the next whole record, whose counts say how much it has cost. */
#include "tools/transfer/reader.h"

#include "tools/common/alloc.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* So far without a whole record, it is some other file, and may be endless. */
enum { MOST_BYTES_TO_FIRST_RECORD = 256 << 20 };

void reader_release(TransferReader *reader)
{
    record_decoder_release(&reader->decoder);
    free(reader->scan.frame.data);
    free(reader->failure);
}

static uint64_t excess(uint64_t value, uint64_t expected)
{
    return value > expected ? value - expected : 0;
}

static void report_loss(TransferReader *reader, uint64_t until, RecordCount found, bool cut)
{
    Loss loss = {
        .offset = reader->sound_until,
        .bytes = excess(until, reader->sound_until),
        .count = {reader->decoder.skips_modules ? 0
                                                : excess(found.entries, reader->expected.entries),
                  excess(found.denials, reader->expected.denials)},
        .cut = cut,
    };
    if (reader->visit &&
        (loss.bytes > 0 || loss.count.entries > 0 || loss.count.denials > 0 || cut))
        reader->visit(reader->context, &loss);
}

/* Another file may follow an end, or stand where one has been cut off. */
static void note_record(TransferReader *reader, const FoundFrame *frame, const Record *record)
{
    report_loss(reader, frame->start, record->before,
                record->kind == RECORD_START && reader->awaits_end);
    reader->recognized = true;
    reader->sound_until = frame->end;
    reader->awaits_end = record->kind != RECORD_END;
    reader->expected = reader->awaits_end ? record->before : (RecordCount){0};
    reader->expected.entries += record->entry_count;
    reader->expected.denials += record->kind == RECORD_DENIAL;
}

static void finish(TransferReader *reader)
{
    if (reader->recognized)
        report_loss(reader, reader->scan.offset, reader->expected, reader->awaits_end);
    else if (reader->scan.offset == 0)
        reader->failure = alloc_format("it is empty");
    else
        reader->failure = alloc_format("it is not from 'spvcache export', or none of it is whole");
}

bool reader_next(TransferReader *reader, Record *record)
{
    while (reader->recognized || reader->scan.offset <= MOST_BYTES_TO_FIRST_RECORD) {
        FoundFrame frame = {0};
        FrameStep step = frames_next(&reader->scan, &frame);
        if (step == FRAME_NONE)
            break;
        if (step == FRAME_ERROR) {
            reader->failure = alloc_format("%s", strerror(errno));
            return false;
        }
        if (step == FRAME_WHOLE && frame.version > RECORDS_VERSION) {
            reader->failure =
                alloc_format("it has format version %" PRIu32
                             ", which needs a newer spvcache; this one reads up to %d",
                             frame.version, RECORDS_VERSION);
            return false;
        }
        if (step == FRAME_WHOLE && record_decode(&reader->decoder, &frame, record)) {
            note_record(reader, &frame, record);
            if (record->content)
                return true;
        }
    }
    finish(reader);
    return false;
}
