/*
 * A generated shader is well defined, but cutting it down can make it read what nothing wrote, race
 * or divide by zero. A different result would then prove nothing. The modules here are valid.
 */
#include "tests/random/trial.h"

#include "tests/random/words.h"

/* What is known about an id. A pointer passes its traits on to what is loaded through it. */
enum {
    ZERO = 1 << 0,       /* a constant with a zero in it */
    INVOCATION = 1 << 1, /* gl_GlobalInvocationID */
    LANE = 1 << 2,       /* its x */
    RESULTS = 1 << 3,
    SHARED = 1 << 4,
    OWN = 1 << 5, /* the invocation's own element of one of those two */
};

typedef struct Risks {
    int zero_divisors;
    int races;
    int shared_loads;
    int shared_guards; /* the stores and barriers that those loads rely on */
} Risks;

static uint8_t traits_of_chain(const uint8_t *traits, const uint32_t *at)
{
    uint8_t base = traits[at[3]];
    uint32_t element = base & RESULTS ? 5 : 4;
    if (base & INVOCATION)
        return length_of(at) > 4 && traits[at[4]] & ZERO ? LANE : 0;
    return base | (length_of(at) > element && traits[at[element]] & LANE ? OWN : 0);
}

static void note_traits(uint8_t *traits, const uint32_t *at)
{
    SpvOp opcode = opcode_of(at);
    if (decorates(at, SpvDecorationBinding, RESULT_BINDING))
        traits[at[1]] = RESULTS;
    if (decorates(at, SpvDecorationBuiltIn, SpvBuiltInGlobalInvocationId))
        traits[at[1]] = INVOCATION;
    if (opcode == SpvOpVariable && at[3] == SpvStorageClassWorkgroup)
        traits[at[2]] = SHARED;
    if (opcode == SpvOpConstantNull ||
        (opcode == SpvOpConstant && (at[3] | at[length_of(at) - 1]) == 0))
        traits[at[2]] = ZERO;
    for (uint32_t i = 3; opcode == SpvOpConstantComposite && i < length_of(at); i++)
        traits[at[2]] |= traits[at[i]];
    if (opcode == SpvOpAccessChain)
        traits[at[2]] = traits_of_chain(traits, at);
    if (opcode == SpvOpLoad)
        traits[at[2]] = traits[at[3]] & (INVOCATION | LANE);
    if (opcode == SpvOpCompositeExtract && traits[at[3]] & INVOCATION && at[4] == 0)
        traits[at[2]] = LANE;
}

static Risks risks_of(TestBytes code)
{
    uint8_t *traits = test_alloc(bound_of(code));
    Risks risks = {0};
    FOR_INSTRUCTIONS (at, code) {
        SpvOp opcode = opcode_of(at);
        note_traits(traits, at);
        uint8_t loaded = opcode == SpvOpLoad ? traits[at[3]] : 0;
        uint8_t stored = opcode == SpvOpStore ? traits[at[1]] : 0;
        risks.zero_divisors += opcode >= SpvOpUDiv && opcode <= SpvOpFMod && traits[at[4]] & ZERO;
        risks.races += loaded == RESULTS || stored == RESULTS || stored == SHARED;
        risks.shared_loads += (loaded & SHARED) != 0;
        risks.shared_guards += stored & SHARED || opcode == SpvOpControlBarrier;
    }
    return risks;
}

const char *undefined_behaviour_added(TestBytes before, TestBytes candidate)
{
    Risks old = risks_of(before), new = risks_of(candidate);
    if (new.zero_divisors > old.zero_divisors)
        return "it divides by zero";
    if (new.races > old.races)
        return "its invocations race";
    if (new.shared_loads > 0 && new.shared_guards < old.shared_guards)
        return "it reads shared memory, but has lost a store or a barrier";
    return NULL;
}
