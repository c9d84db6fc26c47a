/* A kind and any bytes as an object. What decodes must encode again, which reads all of it. */
#include "tests/fuzz/targets/fuzz.h"
#include "tests/support/objects/samples.h"

static bool accept(void *user, ObjectKind kind, ObjectId id)
{
    (void)user;
    FUZZ_ASSERT(id != 0 && kind >= OBJECT_CODE && kind <= OBJECT_PIPELINE);
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size == 0)
        return 0;
    Object object = {.kind = data[0], .size = (uint32_t)size - 1, .bytes = data + 1};
    DecodeStatus listed = decode_dependencies(&object, accept, NULL);
    Decoded decoded;
    if (decode_object(&decoded, &object, &sample_decoding) == DECODE_OK) {
        Encoded encoded;
        FUZZ_ASSERT(listed == DECODE_OK);
        FUZZ_ASSERT(sample_encode(&encoded, &decoded) == ENCODE_OK);
        FUZZ_ASSERT(encoded.object.kind == object.kind && encoded.object.size <= object.size);
        encoded_free(&encoded);
    }
    decoded_free(&decoded);
    return 0;
}
