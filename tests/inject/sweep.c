/* The loop that fails each call of a scenario in turn. */
#include "tests/inject/inject.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef SPVCACHE_CHECKED
enum { QUICK_FACTOR = 10 };
#else
enum { QUICK_FACTOR = 1 };
#endif

static const InjectedFault faults[] = {
    {"no memory, once", CALL_ALLOCATES, ENOMEM, false},
    {"no memory", CALL_ALLOCATES, ENOMEM, true},
    {"EIO, once", CALL_DOES_IO, EIO, false},
    {"EIO", CALL_DOES_IO, EIO, true},
    {"a full disk", CALL_NEEDS_DISK, ENOSPC, true},
    {"EINTR, once", CALL_WAITS, EINTR, false},
    {"a short transfer", CALL_TRANSFERS, 0, false},
    {"short transfers", CALL_TRANSFERS, 0, true},
};

static const InjectedFault no_fault = {.name = "no fault"};

static struct {
    const Scenario *scenario;
    const InjectedFault *fault;
    long spared;
    int excused_descriptors;
} current;

void fault_begin(void)
{
    calls_arm(current.fault, current.spared);
}

void fault_end(void)
{
    calls_disarm();
}

bool fault_fired(void)
{
    return calls_first_failed() != NULL;
}

bool fault_is_error(void)
{
    return fault_fired() && current.fault->error != 0 && current.fault->error != EINTR;
}

void fault_excuse_descriptor(const char *call)
{
    current.excused_descriptors =
        fault_fired() && (strcmp(calls_first_failed(), call) == 0 ||
                          (current.fault->lasting && current.fault->trait == CALL_DOES_IO));
}

void fault_abort(const char *condition, const char *file, int line)
{
    calls_disarm();
    ck_abort_msg("%s:%d: not (%s) in '%s', with %s at call %ld (%s)", file, line, condition,
                 current.scenario->name, current.fault->name, current.spared,
                 fault_fired() ? calls_first_failed() : "not reached");
    abort();
}

static void run_once(void)
{
    current.excused_descriptors = 0;
    calls_arm(NULL, 0);
    Holdings before = calls_holdings();
    current.scenario->run();
    Holdings after = calls_holdings();
    EXPECT(after.blocks == before.blocks);
    EXPECT(after.mappings == before.mappings);
    EXPECT(after.descriptors >= before.descriptors);
    EXPECT(after.descriptors <= before.descriptors + current.excused_descriptors);
}

/* Blanks that word in a list that has a space before and after each. */
static void strike_out(char *list, const char *word)
{
    char spaced[32];
    snprintf(spaced, sizeof spaced, " %s ", word);
    char *found = strstr(list, spaced);
    if (found)
        memset(found, ' ', strlen(spaced));
}

void sweep(const Scenario *scenario)
{
    char *unseen = test_format(" %s ", scenario->calls);
    long stride = test_is_torture() ? 1 : scenario->quick_stride * QUICK_FACTOR;
    long fired = 0;
    current.scenario = scenario;
    current.fault = &no_fault;
    scenario->run(); /* what the C library keeps after its first use is no leak */
    for (int i = 0; i < TEST_COUNT(faults); i++) {
        if (!(faults[i].trait & calls_traits_met()))
            continue;
        current.fault = &faults[i];
        current.spared = (test_seed(0) + 3L * i) % stride;
        for (run_once(); fault_fired(); run_once()) {
            strike_out(unseen, calls_first_failed());
            fired++;
            current.spared += stride;
        }
    }
    if (test_is_torture())
        printf("%s: %ld runs met a fault\n", scenario->name, fired);
    long least = stride == 1 ? scenario->least_faults : scenario->least_faults / stride / 2;
    ck_assert_msg(fired >= least, "%s: only %ld runs met a fault", scenario->name, fired);
    ck_assert_msg(stride > 1 || unseen[strspn(unseen, " ")] == '\0', "%s: never failed:%s",
                  scenario->name, unseen);
}

void with_daemon(void (*use)(const char *socket_path))
{
    const char *path = test_temp_path("socket");
    pid_t daemon = test_start_daemon(path, test_temp_path("log"));
    use(path);
    test_stop(daemon);
}
