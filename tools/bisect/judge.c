/* Most steps change nothing, so a module is compared with those already tested. */
#include "tools/bisect/judge.h"

#include "base/alloc.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

static Ruling ruling_of(FaultAnswer answer)
{
    if (answer == FAULT_ERROR)
        return RULING_ERROR;
    return answer == FAULT_SHOWS ? RULING_BAD : RULING_GOOD;
}

static Ruling ask(Judge *judge, const Input *module)
{
    if (!judge->test)
        return RULING_GOOD;
    uint64_t timeouts = fault_test_timeouts(judge->test);
    FaultAnswer answer = fault_test_ask(judge->test, module->bytes, module->size);
    return fault_test_timeouts(judge->test) > timeouts ? RULING_UNKNOWN : ruling_of(answer);
}

static Ruling record(Judge *judge, Input module, Ruling ruling)
{
    judge->precedents = alloc_room(judge->precedents, judge->count, sizeof *judge->precedents);
    judge->precedents[judge->count++] = (Precedent){module, ruling};
    return ruling;
}

static const Precedent *find_precedent(const Judge *judge, const Input *module)
{
    for (size_t i = 0; i < judge->count; i++) {
        const Input *known = &judge->precedents[i].module;
        if (known->size == module->size && memcmp(known->bytes, module->bytes, known->size) == 0)
            return &judge->precedents[i];
    }
    return NULL;
}

Ruling judge_probe(Judge *judge, Probe *probe)
{
    if (probe->end == PROBE_NOT_RUN) {
        free(probe->module.bytes);
        text_complain("%s", probe->reason);
        return RULING_ERROR;
    }
    if (probe->end != PROBE_OPTIMIZED)
        return !judge->test && probe_failed(probe) ? RULING_BAD : RULING_UNKNOWN;
    const Precedent *precedent = find_precedent(judge, &probe->module);
    if (!precedent)
        return record(judge, probe->module, ask(judge, &probe->module));
    free(probe->module.bytes);
    probe->module = precedent->module;
    return precedent->ruling;
}

Ruling judge_confirm(Judge *judge, const char *name, const Input *module)
{
    FaultAnswer answer = fault_test_confirm(judge->test, name, module->bytes, module->size);
    return record(judge, input_copy(module->bytes, module->size), ruling_of(answer));
}

bool judge_upholds(Judge *judge, const char *name, const Input *module, Ruling ruling)
{
    Ruling again = judge->test ? ask(judge, module) : ruling;
    if (again != ruling && again != RULING_ERROR)
        text_complain("the test is flaky: it gave two different answers for %s", name);
    return again == ruling;
}

void judge_release(Judge *judge)
{
    for (size_t i = 0; i < judge->count; i++)
        free(judge->precedents[i].module.bytes);
    free(judge->precedents);
}
