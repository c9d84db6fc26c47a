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

void spoil_original(Spoiler spoiler, TestBytes code)
{
    if (spoiler == SPOIL_ORIGINAL)
        spoil_output(SPOIL_SUMS, code);
}

bool spoil_output(Spoiler spoiler, TestBytes code)
{
    bool stores = replace_opcode(code, SpvOpStore, SpvOpStore);
    if (spoiler == SPOIL_SUMS) /* still valid, so only the device can tell */
        replace_opcode(code, SpvOpIAdd, SpvOpISub);
    if (spoiler == SPOIL_COMPARISONS) { /* shows only where two values are equal */
        replace_opcode(code, SpvOpSLessThan, SpvOpSLessThanEqual);
        replace_opcode(code, SpvOpULessThan, SpvOpULessThanEqual);
    }
    if (spoiler == SPOIL_TYPES)
        replace_opcode(code, SpvOpStore, SpvOpCopyMemory);
    if (spoiler == SPOIL_BY_CRASHING && stores)
        (void)raise(SIGKILL);
    if (spoiler == SPOIL_BY_HANGING && stores)
        hang();
    return !(spoiler == SPOIL_BY_GIVING_UP && stores);
}
