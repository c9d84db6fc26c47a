/*
 * The steps are tried in order, not by halving: a fault can come and go along the pipeline, and
 * only a dozen or so steps change a module.
 */
#include "tools/bisect/search.h"

#include "tools/common/alloc.h"
#include "tools/common/text.h"

#include <stdlib.h>

typedef struct Scan {
    const Search *search;
    OptimizeOptions options;
    Culprit *culprit;
    bool has_error;
} Scan;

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

/* Each try_ function of a Scan gives true if the scan ends there. */
static bool try_cut(Scan *scan, const OptimizeOptions *options, uint32_t steps, PassSet held_back)
{
    Culprit *culprit = scan->culprit;
    culprit->after = probe_run(scan->search->input, options, steps, held_back);
    TestResult result = checker_test(scan->search->checker, &culprit->after);
    if (result == TEST_GOOD)
        culprit->before = culprit->after.module;
    if (result != TEST_BAD)
        culprit->has_gap = result == TEST_UNKNOWN;
    scan->has_error = result == TEST_ERROR;
    return result == TEST_BAD || result == TEST_ERROR;
}

static bool try_opening(Scan *scan)
{
    OptimizeOptions general = scan->options;
    general.entry = NULL;
    general.spec_count = 0;
    general.flags &= ~OPTIMIZE_FREEZE;
    scan->culprit->name = "preparation";
    if (try_cut(scan, &general, 0, 0))
        return true;
    scan->culprit->name = "specialization";
    return try_cut(scan, &scan->options, 0, 0);
}

static void blame(Scan *scan, PassSet pass, uint32_t step)
{
    Culprit *culprit = scan->culprit;
    culprit->name = pass_name(pass_set_first(pass));
    culprit->pass = pass;
    culprit->step = step;
    culprit->run = 1;
    for (uint32_t earlier = 0; earlier + 1 < step; earlier++)
        culprit->run += (scan->search->whole->trace.steps[earlier] & pass) != 0;
}

/* The passes that share a step join it one by one. */
static bool try_passes_of_step(Scan *scan, uint32_t step, PassSet passes)
{
    for (; passes; passes -= lowest(passes)) {
        blame(scan, lowest(passes), step);
        if (try_cut(scan, &scan->options, step, passes - lowest(passes)))
            return true;
    }
    return false;
}

static bool try_step(Scan *scan, uint32_t step)
{
    PassSet passes = scan->search->whole->trace.steps[step - 1];
    Culprit before_step = *scan->culprit;
    blame(scan, lowest(passes), step);
    if (!try_cut(scan, &scan->options, step, 0))
        return false;
    if (scan->has_error || passes == lowest(passes))
        return true;
    *scan->culprit = before_step;
    return try_passes_of_step(scan, step, passes);
}

static bool try_all(Scan *scan)
{
    uint32_t step_count = scan->search->whole->trace.step_count;
    if (try_opening(scan))
        return true;
    for (uint32_t step = 1; step <= step_count; step++)
        if (try_step(scan, step))
            return true;
    blame(scan, PASS_SET(PASS_COMPACT_IDS), step_count + 1);
    return try_cut(scan, &scan->options, TRACE_ALL_STEPS, 0);
}

bool search_culprit(const Search *search, Culprit *culprit)
{
    *culprit = (Culprit){.before = *search->input};
    Scan scan = {search, search->options, culprit, false};
    /* Damage is often noticed long after the pass that did it. */
    if (search->whole->end == PROBE_FELL_BACK)
        scan.options.flags |= OPTIMIZE_CHECK_EACH_PASS;
    if (!try_all(&scan))
        return text_complain("the optimizer does not do the same twice, so no pass can be blamed");
    return !scan.has_error &&
           checker_repeats(search->checker, "the last good module", &culprit->before, TEST_GOOD) &&
           checker_repeats(search->checker, "the first bad module", &culprit->after.module,
                           TEST_BAD);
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

typedef struct SkipSearch {
    const Search *search;
    PassSet skipped; /* the last set that avoided the fault */
    Input module;    /* and what came of it */
    bool has_error;
} SkipSearch;

static bool try_skipping(SkipSearch *skips, PassSet passes)
{
    if (skips->has_error || !passes)
        return false;
    const Search *search = skips->search;
    char *list = skip_list(search, passes);
    OptimizeOptions options = search->options;
    options.skip = list;
    Probe probe = probe_run(search->input, &options, TRACE_ALL_STEPS, 0);
    free(list);
    TestResult result = checker_test(search->checker, &probe);
    skips->has_error = result == TEST_ERROR;
    if (result == TEST_GOOD)
        *skips = (SkipSearch){search, passes, probe.module, false};
    return result == TEST_GOOD;
}

/* Lets passes back in until each that is left out has to be. The culprit gets its turn last. */
static void skip_fewer(SkipSearch *skips, PassSet culprit)
{
    for (PassSet before = 0; before != skips->skipped;) {
        before = skips->skipped;
        for (PassSet rest = before & ~culprit; rest; rest -= lowest(rest))
            try_skipping(skips, skips->skipped & ~lowest(rest));
        if (skips->skipped == before && (before & culprit))
            try_skipping(skips, before & ~culprit);
    }
}

bool search_skip(const Search *search, const Culprit *culprit, char **skip)
{
    SkipSearch skips = {.search = search};
    if (!try_skipping(&skips, culprit->pass) && try_skipping(&skips, ALL_PASSES))
        skip_fewer(&skips, culprit->pass);
    /* Skipping everything can bring out a fault that skipping one pass avoids. */
    PassSet rest = 0;
    for (uint32_t i = 0; i < search->whole->trace.step_count; i++)
        rest |= search->whole->trace.steps[i];
    for (; rest && !skips.skipped; rest -= lowest(rest))
        try_skipping(&skips, lowest(rest));
    *skip = NULL;
    if (skips.has_error || !skips.skipped)
        return !skips.has_error;
    if (!checker_repeats(search->checker, "the module made with --skip", &skips.module, TEST_GOOD))
        return false;
    *skip = skip_list(search, skips.skipped);
    return true;
}
