/*
 * The steps are tried in order, not by halving: a fault can come and go along the pipeline, and
 * only a dozen or so steps change a module.
 */
#include "tools/bisect/search.h"

#include "tools/common/alloc.h"
#include "tools/common/text.h"

#include <stdlib.h>
#include <string.h>

static const char *pass_name(PassId id)
{
    const char *name = NULL;
    const char *summary = NULL;
    return optimizer_pass_info(id, &name, &summary) ? name : NULL;
}

static PassSet lowest(PassSet passes)
{
    return passes & -passes;
}

static FaultAnswer record(Search *search, Input module, FaultAnswer answer)
{
    search->tested = alloc_room(search->tested, search->tested_count, sizeof *search->tested);
    search->tested[search->tested_count++] = (TestedModule){module, answer};
    search->has_error |= answer == FAULT_ERROR;
    return answer;
}

FaultAnswer search_confirm(Search *search, const char *name, const Input *module)
{
    return record(search, input_copy(module->bytes, module->size),
                  fault_test_confirm(&search->test, name, module));
}

/* Takes the probe's module, which stays good until search_release. */
static FaultAnswer test_probe(Search *search, Probe *probe)
{
    bool has_test = !probe_failed(&search->whole);
    Input *module = &probe->module;
    if (probe->end == PROBE_NOT_RUN) {
        text_complain("%s", probe->reason);
        return record(search, *module, FAULT_ERROR);
    }
    if (probe->end != PROBE_OPTIMIZED)
        return !has_test && probe_failed(probe) ? FAULT_SHOWS : FAULT_UNKNOWN;
    for (size_t i = 0; i < search->tested_count; i++) {
        Input known = search->tested[i].module;
        if (known.size == module->size && memcmp(known.bytes, module->bytes, known.size) == 0) {
            free(module->bytes);
            *module = known;
            return search->tested[i].answer;
        }
    }
    return record(search, *module, has_test ? fault_test_ask(&search->test, module) : FAULT_ABSENT);
}

static bool answer_repeats(Search *search, const char *name, const Input *module,
                           FaultAnswer answer)
{
    FaultAnswer again =
        probe_failed(&search->whole) ? answer : fault_test_ask(&search->test, module);
    if (again != answer && again != FAULT_ERROR)
        text_complain("the test is flaky: it gave two different answers for %s", name);
    return again == answer;
}

/* Each try_ function up to try_all gives true if the search ends there. */
static bool try_cut(Search *search, OptimizeOptions options, uint32_t steps, PassSet held_back)
{
    /* Damage is often noticed long after the pass that did it. */
    if (search->whole.end == PROBE_FELL_BACK)
        options.flags |= OPTIMIZE_CHECK_EACH_PASS;
    Culprit *culprit = &search->culprit;
    culprit->after = probe_run(&search->input, &options, steps, held_back);
    FaultAnswer answer = test_probe(search, &culprit->after);
    if (answer == FAULT_ABSENT)
        culprit->before = culprit->after.module;
    if (answer != FAULT_SHOWS)
        culprit->has_gap = answer == FAULT_UNKNOWN;
    return answer == FAULT_SHOWS || search->has_error;
}

static bool try_opening(Search *search)
{
    OptimizeOptions general = search->options;
    general.entry = NULL;
    general.spec_count = 0;
    general.flags &= ~OPTIMIZE_FREEZE;
    search->culprit.name = "preparation";
    if (try_cut(search, general, 0, 0))
        return true;
    search->culprit.name = "specialization";
    return try_cut(search, search->options, 0, 0);
}

static void blame(Search *search, PassSet pass, uint32_t step)
{
    Culprit *culprit = &search->culprit;
    culprit->name = pass_name(pass_set_first(pass));
    culprit->pass = pass;
    culprit->step = step;
    culprit->run = 1;
    for (uint32_t earlier = 0; earlier + 1 < step; earlier++)
        culprit->run += (search->whole.trace.steps[earlier] & pass) != 0;
}

/* The passes that share a step join it one by one. */
static bool try_passes_of_step(Search *search, uint32_t step, PassSet passes)
{
    for (; passes; passes -= lowest(passes)) {
        blame(search, lowest(passes), step);
        if (try_cut(search, search->options, step, passes - lowest(passes)))
            return true;
    }
    return false;
}

static bool try_step(Search *search, uint32_t step)
{
    PassSet passes = search->whole.trace.steps[step - 1];
    Culprit before_step = search->culprit;
    blame(search, lowest(passes), step);
    if (!try_cut(search, search->options, step, 0))
        return false;
    if (search->has_error || passes == lowest(passes))
        return true;
    search->culprit = before_step;
    return try_passes_of_step(search, step, passes);
}

static bool try_all(Search *search)
{
    uint32_t step_count = search->whole.trace.step_count;
    if (try_opening(search))
        return true;
    for (uint32_t step = 1; step <= step_count; step++)
        if (try_step(search, step))
            return true;
    blame(search, PASS_SET(PASS_COMPACT_IDS), step_count + 1);
    return try_cut(search, search->options, TRACE_ALL_STEPS, 0);
}

bool search_culprit(Search *search)
{
    Culprit *culprit = &search->culprit;
    culprit->before = search->input;
    if (!try_all(search))
        return text_complain("the optimizer does not do the same twice, so no pass can be blamed");
    return !search->has_error &&
           answer_repeats(search, "the last good module", &culprit->before, FAULT_ABSENT) &&
           answer_repeats(search, "the first bad module", &culprit->after.module, FAULT_SHOWS);
}

/* Adds passes to those that the user skips. */
static char *skip_list(const Search *search, PassSet passes)
{
    char *list = alloc_format("%s", search->options.skip ? search->options.skip : "");
    for (; passes; passes -= lowest(passes)) {
        char *shorter = list;
        list = alloc_format("%s%s%s", list, *list ? "," : "", pass_name(pass_set_first(passes)));
        free(shorter);
    }
    return list;
}

static bool try_skipping(Search *search, PassSet passes)
{
    if (search->has_error || !passes)
        return false;
    char *list = skip_list(search, passes);
    OptimizeOptions options = search->options;
    options.skip = list;
    Probe probe = probe_run(&search->input, &options, TRACE_ALL_STEPS, 0);
    free(list);
    if (test_probe(search, &probe) != FAULT_ABSENT)
        return false;
    search->skipped = passes;
    search->skipping = probe.module;
    return true;
}

/* Lets passes back in until each that is left out has to be. The culprit gets its turn last. */
static void skip_fewer(Search *search, PassSet culprit)
{
    for (PassSet before = 0; before != search->skipped;) {
        before = search->skipped;
        for (PassSet rest = before & ~culprit; rest; rest -= lowest(rest))
            try_skipping(search, search->skipped & ~lowest(rest));
        if (search->skipped == before && (before & culprit))
            try_skipping(search, before & ~culprit);
    }
}

bool search_skip(Search *search)
{
    if (!try_skipping(search, search->culprit.pass) && try_skipping(search, ALL_PASSES))
        skip_fewer(search, search->culprit.pass);
    /* Skipping everything can bring out a fault that skipping one pass avoids. */
    PassSet rest = 0;
    for (uint32_t i = 0; i < search->whole.trace.step_count; i++)
        rest |= search->whole.trace.steps[i];
    for (; rest && !search->skipped; rest -= lowest(rest))
        try_skipping(search, lowest(rest));
    if (search->has_error || !search->skipped)
        return !search->has_error;
    search->skip = skip_list(search, search->skipped);
    return answer_repeats(search, "the module made with --skip", &search->skipping, FAULT_ABSENT);
}

void search_release(Search *search)
{
    for (size_t i = 0; i < search->tested_count; i++)
        free(search->tested[i].module.bytes);
    free(search->tested);
    free(search->skip);
    free(search->whole.module.bytes);
    free(search->input.bytes);
    fault_test_close(&search->test);
}
