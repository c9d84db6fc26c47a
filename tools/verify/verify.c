/* The library's front: plans a run, has the driver do it, and reaches a verdict. */
#include "tools/verify/verify.h"

#include "tools/verify/compare.h"
#include "tools/verify/driver.h"
#include "tools/verify/plan_build.h"
#include "tools/verify/reason.h"

#include <stdlib.h>
#include <string.h>

enum { STABILITY_RUNS = 2 };

struct Verifier {
    Driver driver;
    Plan plan;
    Memory inputs;
    uint8_t *result; /* the memory after the last original ran; NULL if it did not */
};

Verifier *verifier_create(unsigned deadline_ms)
{
    Verifier *verifier = calloc(1, sizeof *verifier);
    if (verifier)
        verifier->driver.deadline_ms = deadline_ms;
    return verifier;
}

static void forget_run(Verifier *verifier)
{
    memory_free(&verifier->inputs);
    free(verifier->result);
    verifier->result = NULL;
}

void verifier_destroy(Verifier *verifier)
{
    if (!verifier)
        return;
    driver_stop(&verifier->driver);
    forget_run(verifier);
    free(verifier);
}

/* Runs a module under the verifier's plan. The caller frees the result; NULL on failure. */
static uint8_t *run_module(Verifier *verifier, const Reflection *module, char *reason)
{
    Words code = {0};
    uint8_t *result = malloc(verifier->inputs.size);
    bool done =
        (result || FAIL(reason, "out of memory")) &&
        shaders_prepare(&code, module, &verifier->plan, reason) &&
        driver_run(&verifier->driver, &verifier->plan, &code, &verifier->inputs, result, reason);
    free(code.words);
    if (done)
        return result;
    free(result);
    return NULL;
}

static bool run_original(Verifier *verifier, VerifyModule module, const VerifyOptions *options,
                         VerifyReport *report)
{
    Reflection reflection;
    *report = (VerifyReport){.verdict = VERIFY_NOT_RUN};
    forget_run(verifier);
    if (reflect_module(&reflection, module, options, report->reason)) {
        report->entry_count = reflection.entry_count;
        (void)snprintf(report->entry, sizeof report->entry, "%s", reflection.entry_name);
        if (plan_build(&verifier->plan, &verifier->inputs, &reflection, report->reason))
            verifier->result = run_module(verifier, &reflection, report->reason);
    }
    reflect_free(&reflection);
    if (verifier->result)
        report->reason[0] = '\0';
    return verifier->result != NULL;
}

bool verify_run(Verifier *verifier, VerifyModule module, const VerifyOptions *options,
                char reason[VERIFY_REASON_SIZE])
{
    VerifyReport report;
    bool ran = run_original(verifier, module, options, &report);
    memcpy(reason, report.reason, VERIFY_REASON_SIZE);
    return ran;
}

/* The options that pick the last original's entry point in another module. */
static VerifyOptions same_entry(const Verifier *verifier, const VerifyOptions *options)
{
    VerifyOptions same = *options;
    same.entry = verifier->plan.entry;
    same.stage = verifier->plan.stage;
    same.entry_index = 0;
    return same;
}

/* Runs a module on the last original's inputs. The caller frees the result; NULL on failure. */
static uint8_t *run_other(Verifier *verifier, VerifyModule module, const VerifyOptions *options,
                          char *reason)
{
    VerifyOptions same = same_entry(verifier, options);
    Reflection reflection;
    uint8_t *result = NULL;
    if (reflect_module(&reflection, module, &same, reason))
        result = run_module(verifier, &reflection, reason);
    reflect_free(&reflection);
    return result;
}

static uint8_t *run_with_contraction(Verifier *verifier, VerifyModule module,
                                     const VerifyOptions *options, Contraction contraction)
{
    VerifyOptions same = same_entry(verifier, options);
    Reflection reflection;
    Words code = {0};
    uint8_t *result = NULL;
    char reason[VERIFY_REASON_SIZE];
    if (reflect_module(&reflection, module, &same, reason))
        shaders_set_contraction(&code, &reflection, contraction);
    reflect_free(&reflection);
    if (code.count && !code.failed)
        result = run_other(verifier, (VerifyModule){code.words, code.count * sizeof *code.words},
                           options, reason);
    free(code.words);
    return result;
}

static bool results_agree(const Verifier *verifier, const uint8_t *first, const uint8_t *second)
{
    char reason[VERIFY_REASON_SIZE];
    return first && second &&
           compare_results(&verifier->plan, &verifier->inputs, first, second, reason) <=
               VERIFY_CLOSE;
}

/*
 * A last bit can grow without bound, through a comparison or a subtraction, so no tolerance covers
 * it. But if the original gives `other_result` too once its own decorations are gone, the other
 * module has lost them, and that is no choice of the driver's.
 */
static bool differs_by_contraction(Verifier *verifier, VerifyModule original, VerifyModule other,
                                   const uint8_t *other_result, const VerifyOptions *options)
{
    uint8_t *first = run_with_contraction(verifier, original, options, CONTRACTION_FORBIDDEN);
    uint8_t *second = run_with_contraction(verifier, other, options, CONTRACTION_FORBIDDEN);
    bool agree = results_agree(verifier, first, second);
    free(first);
    free(second);
    if (!agree)
        return false;
    uint8_t *undecorated = run_with_contraction(verifier, original, options, CONTRACTION_DEFAULT);
    bool explained = undecorated && !results_agree(verifier, undecorated, other_result);
    free(undecorated);
    return explained;
}

/* Leaves the run's result, or NULL, in `*result` for the caller to free. */
static VerifyVerdict run_and_compare(Verifier *verifier, VerifyModule module,
                                     const VerifyOptions *options, uint8_t **result, char *reason)
{
    char cause[VERIFY_REASON_SIZE] = "the original did not run";
    *result = verifier->result ? run_other(verifier, module, options, cause) : NULL;
    if (*result)
        return compare_results(&verifier->plan, &verifier->inputs, verifier->result, *result,
                               reason);
    (void)snprintf(reason, VERIFY_REASON_SIZE, "the second run failed: %.170s", cause);
    return VERIFY_DIFFERENT;
}

VerifyVerdict verify_against_last(Verifier *verifier, VerifyModule module,
                                  const VerifyOptions *options, char reason[VERIFY_REASON_SIZE])
{
    uint8_t *result;
    VerifyVerdict verdict = run_and_compare(verifier, module, options, &result, reason);
    free(result);
    return verdict;
}

void verify_compare(Verifier *verifier, VerifyModule original, VerifyModule other,
                    const VerifyOptions *options, VerifyReport *report)
{
    if (!run_original(verifier, original, options, report))
        return;
    report->wrote_nothing =
        memcmp(verifier->result, verifier->inputs.bytes, verifier->inputs.size) == 0;
    uint8_t *result;
    report->verdict = run_and_compare(verifier, other, options, &result, report->reason);
    /* A difference may be the original's own doing, so it is given more chances to show that. */
    int repeats = report->verdict == VERIFY_IDENTICAL ? options->always_repeat : STABILITY_RUNS;
    for (int i = 0; i < repeats && report->verdict != VERIFY_UNSTABLE; i++)
        if (verify_against_last(verifier, original, options, report->reason) != VERIFY_IDENTICAL)
            report->verdict = VERIFY_UNSTABLE;
    if (report->verdict == VERIFY_DIFFERENT && result &&
        differs_by_contraction(verifier, original, other, result, options)) {
        report->verdict = VERIFY_CLOSE;
        size_t length = strlen(report->reason);
        (void)snprintf(report->reason + length, VERIFY_REASON_SIZE - length,
                       "; they agree when the driver may not fuse arithmetic");
    }
    free(result);
}

const void *verify_buffer(const Verifier *verifier, uint32_t set, uint32_t binding, size_t *size)
{
    const Resource *resource = plan_find(&verifier->plan, ROLE_DESCRIPTOR, set, binding);
    if (!verifier->result || !resource || resource->size == 0 || resource->image.layers)
        return NULL;
    *size = resource->size;
    return verifier->result + resource->offset;
}

const char *verify_verdict_name(VerifyVerdict verdict)
{
    static const char *const names[] = {
        [VERIFY_IDENTICAL] = "identical", [VERIFY_CLOSE] = "close",
        [VERIFY_DIFFERENT] = "different", [VERIFY_UNSTABLE] = "unstable",
        [VERIFY_NOT_RUN] = "not run",
    };
    return names[verdict];
}
