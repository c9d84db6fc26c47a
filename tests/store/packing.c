/* Packing loses nothing, whatever the bytes, and unpacking trusts nothing. */
#include "store/packing.h"
#include "tests/store/cases.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static StoreBytes pack_and_compare(Packing packing, StoreBytes module)
{
    static Packer packer;
    static Packer unpacker;
    StoreBytes packed = packer_pack(&packer, packing, module);
    StoreBytes unpacked = {0};
    if (packer_unpack(&unpacker, packing, packed, module.size, &unpacked) != 0 ||
        unpacked.size != module.size || memcmp(unpacked.data, module.data, module.size) != 0) {
        ck_abort_msg("%zu bytes did not come back", module.size);
    }
    return packed;
}

/* Words at each of the filter's limits, and instructions that overrun the end. */
START_TEST(any_bytes_come_back)
{
    static const uint32_t edges[] = {0,        1,       63,        64,         0x1fff,     0x2000,
                                     0xffff,   0x10000, 0x3003d,   0x4003d,    0x4000f,    0xf0010,
                                     0x100010, 0x400ff, 0x40100,   0x6e69616d, 0x6e69e16d, 0x7ffff,
                                     0x80000,  0xb0005, 0xffffffff};
    unsigned seed = test_seed(1);
    uint32_t words[100];
    for (size_t size = 0; size <= sizeof words; size++) {
        for (int i = 0; i < TEST_COUNT(words); i++) {
            words[i] = edges[rand_r(&seed) % TEST_COUNT(edges)];
        }
        pack_and_compare((Packing)_i, (StoreBytes){words, size});
    }
}
END_TEST

static StoreBytes shader(void)
{
    const char *body = "";
    for (int i = 0; i < 100; i++) {
        body = test_format("%s color += color.yzwx * %d.5;", body, i);
    }
    TestBytes module = test_compile_glsl(
        test_format("#version 450\nlayout(location = 0) out vec4 color; void main() {%s}", body),
        "frag", NULL);
    return (StoreBytes){module.data, module.size};
}

START_TEST(a_shader_shrinks_and_damaged_bytes_stay_in_bounds)
{
    StoreBytes module = shader();
    StoreBytes packed = pack_and_compare((Packing)_i, module);
    ck_assert_uint_lt(packed.size, module.size / 6);

    Packer packer = {0};
    StoreBytes unpacked;
    ck_assert_int_eq(packer_unpack(&packer, _i, packed, module.size - 4, &unpacked), EBADMSG);
    ck_assert_int_eq(packer_unpack(&packer, _i, packed, SIZE_MAX, &unpacked), EBADMSG);
    for (uint8_t *byte = (uint8_t *)packed.data; byte < (uint8_t *)packed.data + packed.size;
         byte++) {
        *byte ^= 0x80;
        int error = packer_unpack(&packer, _i, packed, module.size, &unpacked);
        ck_assert(error ? error == EBADMSG : unpacked.size == module.size);
        *byte ^= 0x80;
    }
    packer_free(&packer);
}
END_TEST

TCase *packing_case(void)
{
    TCase *tests = test_case("packing");
    tcase_add_loop_test(tests, any_bytes_come_back, PACKING_FAST, PACKING_SMALL + 1);
    tcase_add_loop_test(tests, a_shader_shrinks_and_damaged_bytes_stay_in_bounds, PACKING_FAST,
                        PACKING_SMALL + 1);
    return tests;
}
