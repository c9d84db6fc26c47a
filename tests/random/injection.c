/* Deliberate faults, to test the suite with. */
#include "tests/random/trial.h"

#include "tests/random/words.h"

#include <signal.h>
#include <sys/time.h>

static bool replace_opcode(TestBytes code, SpvOp old, SpvOp new)
{
    bool found = false;
    FOR_INSTRUCTIONS (at, code)
        if (opcode_of(at) == old) {
            *(uint32_t *)at ^= old ^ new;
            found = true;
        }
    return found;
}

/* A phi of an undefined value and a constant becomes that constant. */
static void fill_unset_paths(TestBytes code)
{
    SpvOp *opcodes = test_alloc(bound_of(code) * sizeof *opcodes);
    FOR_INSTRUCTIONS (at, code) {
        SpvOp opcode = opcode_of(at);
        if (opcode == SpvOpUndef || opcode == SpvOpConstant)
            opcodes[at[2]] = opcode;
        if (opcode == SpvOpPhi && length_of(at) == 7 && opcodes[at[3]] && opcodes[at[5]]) {
            int unset = opcodes[at[3]] == SpvOpUndef ? 3 : 5;
            if (opcodes[at[unset]] == SpvOpUndef)
                ((uint32_t *)at)[unset] = at[unset == 3 ? 5 : 3];
        }
    }
}

static void fill_undefined_lanes(TestBytes code)
{
    FOR_INSTRUCTIONS (at, code)
        for (uint32_t i = FIRST_LANE; opcode_of(at) == SpvOpVectorShuffle && i < length_of(at); i++)
            if (at[i] == NO_LANE)
                ((uint32_t *)at)[i] = 1;
}

/* A load gives what its block has just stored through that pointer, which a buffer may have lost.
 */
static void forward_stores(TestBytes code)
{
    const uint32_t *store = NULL;
    FOR_INSTRUCTIONS (at, code) {
        SpvOp opcode = opcode_of(at);
        if (opcode == SpvOpStore || opcode == SpvOpLabel || opcode == SpvOpFunctionCall)
            store = opcode == SpvOpStore ? at : NULL;
        if (opcode == SpvOpLoad && store && at[3] == store[1]) {
            *(uint32_t *)at ^= SpvOpLoad ^ SpvOpCopyObject;
            ((uint32_t *)at)[3] = store[2];
        }
    }
}

/* Faults that only the compared shaders can show. */
static void inject_into_compared(Injection injection, TestBytes code)
{
    if (injection == INJECT_UNSET_PATHS)
        fill_unset_paths(code);
    if (injection == INJECT_UNDEFINED_LANES)
        fill_undefined_lanes(code);
    if (injection == INJECT_BUFFER_LOADS)
        forward_stores(code);
    if (injection == INJECT_DERIVATIVES)
        replace_opcode(code, SpvOpDPdxFine, SpvOpDPdyFine);
    if (injection == INJECT_SUBGROUPS)
        replace_opcode(code, SpvOpGroupNonUniformIAdd, SpvOpGroupNonUniformUMax);
    if (injection == INJECT_DEMOTES)
        replace_opcode(code, SpvOpDemoteToHelperInvocation, SpvOpNoLine);
}

/* Brings the job's deadline forward, if it has one, to spare the tests the wait. */
static _Noreturn void hang(void)
{
    struct itimerval timer;
    getitimer(ITIMER_PROF, &timer);
    if (timerisset(&timer.it_value))
        setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_usec = 1}, NULL);
    for (;;)
        continue;
}

void inject_into_original(Injection injection, TestBytes code)
{
    if (injection == INJECT_ORIGINAL)
        inject_into_output(INJECT_SUMS, code);
}

bool inject_into_output(Injection injection, TestBytes code)
{
    bool stores = replace_opcode(code, SpvOpStore, SpvOpStore);
    inject_into_compared(injection, code);
    if (injection == INJECT_SUMS) /* still valid, so only the device can tell */
        replace_opcode(code, SpvOpIAdd, SpvOpISub);
    if (injection == INJECT_COMPARISONS) { /* shows only where two values are equal */
        replace_opcode(code, SpvOpSLessThan, SpvOpSLessThanEqual);
        replace_opcode(code, SpvOpULessThan, SpvOpULessThanEqual);
    }
    if (injection == INJECT_TYPES)
        replace_opcode(code, SpvOpStore, SpvOpCopyMemory);
    if (injection == INJECT_CRASH && stores)
        (void)raise(SIGKILL);
    if (injection == INJECT_HANG && stores)
        hang();
    return !(injection == INJECT_FALLBACK && stores);
}
