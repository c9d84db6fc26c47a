/* Prints the id of each sample after a trip through the decoder, to compare word sizes. */
#include "tests/support/objects/samples.h"

#include <inttypes.h>
#include <stdio.h>

int main(void)
{
    for (unsigned seed = 0; seed < SAMPLE_COUNT; seed++) {
        Decoded sample = sample_make(seed, sizeof(void *));
        Encoded first, second;
        Decoded decoded;
        if (sample_encode(&first, &sample) != ENCODE_OK ||
            decode_object(&decoded, &first.object, &sample_decoding) != DECODE_OK ||
            sample_encode(&second, &decoded) != ENCODE_OK || first.object.id != second.object.id)
            return 1;
        printf("%016" PRIx64 "\n", first.object.id);
        encoded_free(&first);
        encoded_free(&second);
        decoded_free(&decoded);
    }
    return 0;
}
