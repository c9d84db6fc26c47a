/* Any bytes, arriving in pieces, through the daemon's framing and the decoders of requests. */
#include "daemon/stream.h"
#include "daemon/worker/options.h"
#include "protocol/entries.h"
#include "tests/fuzz/targets/peer.h"

/* Options serve as a key, so what decodes must be the one encoding. */
static void decode_options(ProtocolBytes encoded)
{
    ProtocolSpec *specs = malloc(encoded.size + 1);
    ProtocolOptions options;
    if (protocol_decode_options(encoded, &options, specs) == PROTOCOL_OK) {
        FUZZ_ASSERT(protocol_options_size(&options) == encoded.size);
        uint8_t *again = malloc(encoded.size + 1);
        protocol_encode_options(again, &options);
        FUZZ_ASSERT(!encoded.size || memcmp(again, encoded.data, encoded.size) == 0);
        free(again);
    }
    free(specs);
    OptimizeOptions accepted;
    char error[OPTIMIZE_REASON_SIZE];
    if (options_for_optimizer(encoded, &accepted, error))
        optimize_options_valid(&accepted, error);
}

static void decode_body(uint8_t type, ProtocolBytes body)
{
    ProtocolRequest request;
    ProtocolDenyRequest denial;
    ProtocolEntriesRequest entries;
    if (type == PROTOCOL_OPTIMIZE && protocol_decode_request(body, &request) == PROTOCOL_OK) {
        FUZZ_ASSERT(!protocol_has_ticket(&request.ticket) || !request.code.size);
        peer_touch(request.application);
        peer_touch(request.code);
        decode_options(request.options);
    } else if (type == PROTOCOL_ENTRIES_LIST || type == PROTOCOL_ENTRIES_REMOVE) {
        if (protocol_decode_entries_request(body, &entries) == PROTOCOL_OK) {
            FUZZ_ASSERT(entries.selection.application.size <= PROTOCOL_MAX_TEXT);
            peer_touch(entries.selection.application);
            peer_touch(entries.cursor);
        }
    } else if (type != PROTOCOL_OPTIMIZE && protocol_decode_deny_request(body, &denial)) {
        peer_touch(denial.note);
        peer_touch(denial.code);
    }
}

/* False after a bad header. */
static bool take_frames(Stream *stream)
{
    Frame frame;
    for (stream_receive(stream); stream_peek(stream, &frame); stream_receive(stream)) {
        if (frame.error)
            return false;
        /* In a block of its own, whose end the sanitizer knows. */
        uint8_t *body = memcpy(malloc(frame.body.size), frame.body.data, frame.body.size);
        decode_body(frame.header.type, (ProtocolBytes){body, frame.body.size});
        free(body);
        stream_consume(stream, &frame);
    }
    return true;
}

/* The first byte gives the size of the pieces. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Peer peer = peer_create();
    Stream stream;
    stream_init(&stream, peer.theirs);
    for (size_t at = 1, piece = 0; at < size && take_frames(&stream); at += piece) {
        piece = data[0] && data[0] < size - at ? data[0] : size - at;
        peer_send(peer, data + at, piece);
    }
    close(peer.ours);
    take_frames(&stream);
    stream_destroy(&stream);
    return 0;
}
