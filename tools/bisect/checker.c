/* Most steps change nothing, so a module is compared with those already tested. */
#include "tools/bisect/checker.h"

#include "tools/common/alloc.h"
#include "tools/common/text.h"

#include <stdlib.h>
#include <string.h>

static TestResult result_of(FaultAnswer answer)
{
    if (answer == FAULT_ERROR)
        return TEST_ERROR;
    return answer == FAULT_SHOWS ? TEST_BAD : TEST_GOOD;
}

static TestResult ask(Checker *checker, const Input *module)
{
    if (!checker->test)
        return TEST_GOOD;
    uint64_t timeouts = fault_test_timeouts(checker->test);
    FaultAnswer answer = fault_test_ask(checker->test, module->bytes, module->size);
    return fault_test_timeouts(checker->test) > timeouts ? TEST_UNKNOWN : result_of(answer);
}

static TestResult record(Checker *checker, Input module, TestResult result)
{
    checker->tested = alloc_room(checker->tested, checker->count, sizeof *checker->tested);
    checker->tested[checker->count++] = (TestedModule){module, result};
    return result;
}

static const TestedModule *find_tested(const Checker *checker, const Input *module)
{
    for (size_t i = 0; i < checker->count; i++) {
        const Input *known = &checker->tested[i].module;
        if (known->size == module->size && memcmp(known->bytes, module->bytes, known->size) == 0)
            return &checker->tested[i];
    }
    return NULL;
}

TestResult checker_test(Checker *checker, Probe *probe)
{
    if (probe->end == PROBE_NOT_RUN) {
        free(probe->module.bytes);
        text_complain("%s", probe->reason);
        return TEST_ERROR;
    }
    if (probe->end != PROBE_OPTIMIZED)
        return !checker->test && probe_failed(probe) ? TEST_BAD : TEST_UNKNOWN;
    const TestedModule *known = find_tested(checker, &probe->module);
    if (!known)
        return record(checker, probe->module, ask(checker, &probe->module));
    free(probe->module.bytes);
    probe->module = known->module;
    return known->result;
}

TestResult checker_confirm(Checker *checker, const char *name, const Input *module)
{
    FaultAnswer answer = fault_test_confirm(checker->test, name, module->bytes, module->size);
    return record(checker, input_copy(module->bytes, module->size), result_of(answer));
}

bool checker_repeats(Checker *checker, const char *name, const Input *module, TestResult result)
{
    TestResult again = checker->test ? ask(checker, module) : result;
    if (again != result && again != TEST_ERROR)
        text_complain("the test is flaky: it gave two different answers for %s", name);
    return again == result;
}

void checker_release(Checker *checker)
{
    for (size_t i = 0; i < checker->count; i++)
        free(checker->tested[i].module.bytes);
    free(checker->tested);
}
