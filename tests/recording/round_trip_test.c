#include "recording/chain.h"
#include "recording/schema_names.h"
#include "tests/recording/cases.h"
#include "tests/support/objects/samples.h"

#include <stdlib.h>

/* Check's assertions cost a system call each, even when they hold. */
#define EXPECT(condition, ...) ((condition) ? (void)0 : (void)({ ck_abort_msg(__VA_ARGS__); }))

/* `arrived` notes each member that came through as something other than zero. */
static void compare(const Structure *structure, const char *given, const char *got, bool *arrived);

static bool compare_element(const Member *member, const char *given, const char *got, bool *arrived)
{
    if (member->type == MEMBER_STRUCT) {
        compare(&schema_structures[member->target], given, got, arrived);
        return true;
    }
    if (member->type == MEMBER_STRING || member->type == MEMBER_CODE)
        return strcmp(*(char *const *)given, *(char *const *)got) == 0;
    uint64_t before = schema_load(member, given);
    uint64_t after = schema_load(member, got);
    if (member->rule == RULE_FLAGS || member->rule == RULE_FLAGS_2)
        before &= after;
    EXPECT(after == before || after == 0, "%s changed", schema_member_name(member));
    EXPECT(after == before || member->rule || member->dynamic || member->enable, "%s was lost",
           schema_member_name(member));
    return after != 0;
}

static void compare_members(const Structure *structure, const char *given, const char *got,
                            bool *arrived)
{
    for (unsigned m = 0; m < structure->member_count; m++) {
        const Member *member = &schema_members_of(structure)[m];
        const char *a = given + member->offset;
        const char *b = got + member->offset;
        size_t count = schema_length(structure, member, got);
        if (member->shape != SHAPE_INLINE) {
            a = *(char *const *)a;
            b = *(char *const *)b;
        }
        if (!b)
            continue;
        if (member->type == MEMBER_UNION) {
            arrived[member - schema_members] = true;
            member = schema_selected(structure, member, got);
        }
        size_t size = schema_element_size(member);
        bool may_be_zeroed = member->type == MEMBER_STRUCT && (member->dynamic || member->enable) &&
                             member->shape == SHAPE_INLINE &&
                             memcmp(b + size - 8, (char[8]){0}, 8) == 0;
        for (size_t i = 0; !may_be_zeroed && i < count; i++)
            arrived[member - schema_members] |=
                compare_element(member, a + i * size, b + i * size, arrived);
    }
}

static void compare(const Structure *structure, const char *given, const char *got, bool *arrived)
{
    compare_members(structure, given, got, arrived);
    if (structure->type == NO_STRUCTURE_TYPE)
        return;
    EXPECT(structure_type(got) == structure->type, "wrong sType");
    for (const char *link = chain_next(given); link; link = chain_next(link)) {
        const Structure *own = schema_find(structure_type(link));
        const char *twin = chain_find(chain_next(got), own->type);
        EXPECT(twin || own->rule, "%s was lost", schema_structure_name(own));
        if (twin)
            compare_members(own, link, twin, arrived);
    }
}

static void make_round_trip(unsigned seed, bool *arrived)
{
    Decoded sample = sample_make(seed, 0xa5);
    Encoded first, second;
    Decoded decoded;
    EXPECT(sample_encode(&first, &sample) == ENCODE_OK, "%u was not encoded", seed);
    DecodeStatus status = decode_object(&decoded, &first.object, &sample_decoding);
    EXPECT(status == DECODE_OK, "%u: status %d at %s %s", seed, status,
           decoded.structure ? schema_structure_name(decoded.structure) : "",
           decoded.member ? schema_member_name(decoded.member) : "");
    EXPECT(decoded.count == sample.count, "%u has another count", seed);
    EXPECT(memcmp(&decoded.facts, &first.facts, sizeof first.facts) == 0, "%u: facts", seed);
    compare(schema_find(structure_type(sample.info)), sample.info, decoded.info, arrived);
    if (sample.instance_info)
        compare(schema_find(VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO), sample.instance_info,
                decoded.instance_info, arrived);
    EXPECT(sample_encode(&second, &decoded) == ENCODE_OK && second.object.id == first.object.id,
           "%u has other bytes the second time", seed);
    encoded_free(&first);
    encoded_free(&second);
    decoded_free(&decoded);
}

static bool can_be_other_than_zero(const Member *member)
{
    if (member->type == MEMBER_BOOL || !schema_has_enumerants(member))
        return member->type != MEMBER_OMITTED;
    return schema_enumerations[member->target].count > (member->type == MEMBER_ENUM);
}

START_TEST(every_member_of_every_structure_arrives)
{
    bool *arrived = test_alloc(UINT16_MAX);
    for (unsigned seed = 0; seed < SAMPLE_COUNT; seed++)
        make_round_trip(seed, arrived);
    for (size_t s = 0; s < schema_structure_count; s++) {
        const Structure *structure = &schema_structures[s];
        for (unsigned m = 0; m < structure->member_count; m++) {
            const Member *member = &schema_members_of(structure)[m];
            EXPECT(arrived[member - schema_members] || !can_be_other_than_zero(member),
                   "%s %s never arrived", schema_structure_name(structure),
                   schema_member_name(member));
        }
    }
}
END_TEST

/* The other program also has other bytes in its padding. */
START_TEST(a_32_bit_program_writes_the_same_bytes)
{
    TestBytes ids = test_run_ok(TEST_ARGS(test_built("tests/sample-ids32"))).out;
    ck_assert_uint_eq(ids.size, (size_t)SAMPLE_COUNT * 17);
    for (size_t seed = 0; seed < SAMPLE_COUNT; seed++) {
        Decoded sample = sample_make(seed, 0xff);
        Encoded encoded;
        sample_encode(&encoded, &sample);
        EXPECT(strtoull(ids.data + seed * 17, NULL, 16) == encoded.object.id, "%zu differs", seed);
        encoded_free(&encoded);
    }
}
END_TEST

TCase *round_trip_case(void)
{
    TCase *tests = test_case("round trip");
    tcase_add_test(tests, every_member_of_every_structure_arrives);
    if (!TEST_SANITIZED) /* there is no sanitized 32-bit build */
        tcase_add_test(tests, a_32_bit_program_writes_the_same_bytes);
    return tests;
}
