/* Modules of any size without running a compiler, and what the daemon should make of them. */
#include "tests/support/daemon/harness.h"

#include "passes/optimize.h"
#include "tests/support/rng.h"

#include <string.h>

enum { SMALL_MODULE = 400, VOID = 1, SIGNATURE, UINT, POINTER, SHARED, SEED, MAIN, LABEL, FIRST };

#define OP(opcode, words) ((words) << 16 | (opcode))

static uint32_t *append(uint32_t *at, const uint32_t *words, size_t size)
{
    return mempcpy(at, words, size);
}

#define APPEND(at, ...)                                                                            \
    append(at, (const uint32_t[]){__VA_ARGS__}, sizeof((uint32_t[]){__VA_ARGS__}))

/* shared uint value; void main() { value = (value ^ seed) * seed ^ seed ...; } */
ProtocolBytes module_of(uint32_t seed, size_t size)
{
    uint32_t steps = (uint32_t)(size / 20);
    uint32_t *words = test_alloc(size + SMALL_MODULE);
    uint32_t *at = APPEND(words, 0x07230203, 0x10000, 0, FIRST + steps + 1, 0);
    at = APPEND(at, OP(17, 2), 1);                        /* OpCapability Shader */
    at = APPEND(at, OP(14, 3), 0, 1);                     /* OpMemoryModel Logical GLSL450 */
    at = APPEND(at, OP(15, 4), 5, MAIN, 'm');             /* OpEntryPoint GLCompute */
    at = APPEND(at, OP(16, 6), MAIN, 17, 1, 1, 1);        /* OpExecutionMode LocalSize */
    at = APPEND(at, OP(71, 4), SEED, 1, SEED_SPEC_ID);    /* OpDecorate SpecId */
    at = APPEND(at, OP(19, 2), VOID);                     /* OpTypeVoid */
    at = APPEND(at, OP(33, 3), SIGNATURE, VOID);          /* OpTypeFunction */
    at = APPEND(at, OP(21, 4), UINT, 32, 0);              /* OpTypeInt */
    at = APPEND(at, OP(32, 4), POINTER, 4, UINT);         /* OpTypePointer Workgroup */
    at = APPEND(at, OP(59, 4), POINTER, SHARED, 4);       /* OpVariable */
    at = APPEND(at, OP(50, 4), UINT, SEED, seed + 2);     /* OpSpecConstant */
    at = APPEND(at, OP(54, 5), VOID, MAIN, 0, SIGNATURE); /* OpFunction */
    at = APPEND(at, OP(248, 2), LABEL);                   /* OpLabel */
    at = APPEND(at, OP(61, 4), UINT, FIRST, SHARED);      /* OpLoad */
    for (uint32_t id = FIRST; id < FIRST + steps; id++) {
        at = APPEND(at, OP(id % 2 ? 198 : 132, 5), UINT, id + 1, id, SEED); /* xor, multiply */
    }
    at = APPEND(at, OP(62, 4), SHARED, FIRST + steps, 1); /* OpStore Volatile, so that it stays */
    at = APPEND(at, OP(253, 1), OP(56, 1));               /* OpReturn, OpFunctionEnd */
    return (ProtocolBytes){words, (size_t)(at - words) * sizeof *words};
}

ProtocolBytes noisy_module_of(uint32_t seed, size_t size)
{
    enum { WORDS_BEFORE_ENTRY_POINT = 10, WORDS_BEFORE_NAME = 13 };
    ProtocolBytes small = module_of(seed, 0);
    size_t noise = size / sizeof(uint32_t);
    uint32_t *words = test_alloc(small.size + size);
    uint32_t *at = append(words, small.data, WORDS_BEFORE_NAME * sizeof *words);
    words[WORDS_BEFORE_ENTRY_POINT] += OP(0, noise);
    Rng rng = {seed};
    for (size_t i = 0; i < noise; i++) {
        *at++ = ((uint32_t)rng_bits(&rng) & 0x3f3f3f3f) + 0x30303030;
    }
    at = append(at, (const uint32_t *)small.data + WORDS_BEFORE_NAME,
                small.size - WORDS_BEFORE_NAME * sizeof *words);
    return (ProtocolBytes){words, (size_t)(at - words) * sizeof *words};
}

ProtocolRequest request_for(uint32_t seed)
{
    return (ProtocolRequest){.code = module_of(seed, SMALL_MODULE)};
}

ProtocolRequest warm_up_request_for(uint32_t seed)
{
    return (ProtocolRequest){.priority = PROTOCOL_WARM_UP, .code = module_of(seed, SMALL_MODULE)};
}

ProtocolBytes encode_options(ProtocolOptions options)
{
    size_t size = protocol_options_size(&options);
    uint8_t *encoded = test_alloc(size);
    protocol_encode_options(encoded, &options);
    return (ProtocolBytes){encoded, size};
}

void assert_optimized(Reply reply, ProtocolRequest request, unsigned flags)
{
    ck_assert_msg(reply.header.type == PROTOCOL_RESULT && reply.result.status == PROTOCOL_OPTIMIZED,
                  "status %d: %s", reply.result.status, reply.text);
    ck_assert_uint_eq(reply.result.flags, flags);

    ProtocolOptions asked;
    ProtocolSpec *specs = test_alloc(request.options.size + sizeof *specs);
    ck_assert(!protocol_decode_options(request.options, &asked, specs));
    SpecValue *values = test_alloc(asked.spec_count * sizeof *values);
    for (size_t i = 0; i < asked.spec_count; i++) {
        values[i] = (SpecValue){specs[i].id, specs[i].size, specs[i].value};
    }
    OptimizeOptions options = {.passes = asked.passes,
                               .skip = asked.skip,
                               .flags = asked.flags, /* both number them alike */
                               .entry = asked.entry,
                               .stage = asked.stage,
                               .spec = values,
                               .spec_count = asked.spec_count};
    Optimizer *optimizer = optimizer_create();
    OptimizeResult expected;
    optimize(optimizer, request.code.data, request.code.size, &options, &expected);
    ck_assert_uint_eq(reply.result.output_size, expected.size);
    ck_assert_uint_eq(reply.result.code.size, request.flags & PROTOCOL_NO_CODE ? 0 : expected.size);
    ck_assert(memcmp(reply.result.code.data, expected.code, reply.result.code.size) == 0);
    optimizer_destroy(optimizer);
}

void assert_fallback(Reply reply, unsigned flags, const char *reason)
{
    ck_assert_int_eq(reply.result.status, PROTOCOL_UNCHANGED);
    ck_assert_uint_eq(reply.result.flags, PROTOCOL_FALLBACK | flags);
    ck_assert_contains(reply.text, reason);
}

void ask_and_assert(int fd, ProtocolRequest request, unsigned flags)
{
    assert_optimized(client_ask(fd, request), request, flags);
}
