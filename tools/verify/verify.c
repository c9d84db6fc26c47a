/* The library's front: plans a run, has the driver do it, and reaches a verdict. */
#include "tools/verify/verify.h"

#include "tools/common/alloc.h"
#include "tools/verify/compare.h"
#include "tools/verify/driver.h"
#include "tools/verify/shaders.h"

#include <stdio.h>
#include <stdlib.h>

enum { STABILITY_RUNS = 2 };

struct Verifier {
    Driver driver;
    Driver second; /* for the other module, under `side_by_side` */
    Failure failure;
    Arena arena; /* lasts from one original to the next */
    Plan plan;
    Memory inputs;
    const uint8_t *result; /* the memory after the last original ran; NULL if it did not */
};

Verifier *verifier_create(unsigned deadline_ms)
{
    Verifier *verifier = alloc_array(1, sizeof *verifier);
    verifier->driver.deadline_ms = verifier->second.deadline_ms = deadline_ms;
    verifier->arena.failure = &verifier->failure;
    return verifier;
}

void verifier_destroy(Verifier *verifier)
{
    if (!verifier)
        return;
    driver_stop(&verifier->driver);
    driver_stop(&verifier->second);
    arena_free(&verifier->arena);
    free(verifier);
}

static void start_module(Verifier *verifier, Driver *driver, const Reflection *module,
                         unsigned runs)
{
    driver_start(driver, &verifier->plan, shaders_prepare(module, &verifier->plan),
                 &verifier->inputs, runs);
}

/* NULL on failure. */
static const uint8_t *finish(Verifier *verifier, Driver *driver, unsigned runs)
{
    if (setjmp(verifier->failure.jump))
        return NULL;
    return driver_finish(driver, &verifier->inputs, runs);
}

static bool explain_failure(const Verifier *verifier, VerifyReport *report)
{
    (void)snprintf(report->reason, sizeof report->reason, "%s", verifier->failure.message);
    return false;
}

static bool start_original(Verifier *verifier, VerifyModule bytes, const VerifyOptions *options,
                           VerifyReport *report)
{
    *report = (VerifyReport){.verdict = VERIFY_NOT_RUN};
    arena_free(&verifier->arena);
    verifier->inputs = (Memory){.arena = &verifier->arena};
    verifier->result = NULL;
    if (setjmp(verifier->failure.jump))
        return explain_failure(verifier, report);
    const Reflection *module = reflect_module(&verifier->arena, bytes, options);
    report->entry_count = module->entry_count;
    (void)snprintf(report->entry, sizeof report->entry, "%s", module->entry_name);
    plan_build(&verifier->plan, &verifier->inputs, module);
    start_module(verifier, &verifier->driver, module, 1 + options->always_repeat);
    return true;
}

static bool finish_original(Verifier *verifier, const VerifyOptions *options, VerifyReport *report)
{
    verifier->result = finish(verifier, &verifier->driver, 1 + options->always_repeat);
    return verifier->result || explain_failure(verifier, report);
}

bool verify_run(Verifier *verifier, VerifyModule module, const VerifyOptions *options,
                char reason[VERIFY_REASON_SIZE])
{
    VerifyReport report;
    bool ran = start_original(verifier, module, options, &report) &&
               finish_original(verifier, options, &report);
    memcpy(reason, report.reason, VERIFY_REASON_SIZE);
    return ran;
}

/* Starts the last original's entry point of a module, on the same inputs. */
static bool start_other(Verifier *verifier, Driver *driver, VerifyModule bytes,
                        const VerifyOptions *options, Contraction contraction)
{
    VerifyOptions same = *options;
    same.entry = verifier->plan.entry;
    same.stage = verifier->plan.stage;
    same.entry_index = 0;
    if (setjmp(verifier->failure.jump))
        return false;
    const Reflection *module = reflect_module(&verifier->arena, bytes, &same);
    if (contraction != CONTRACTION_AS_WRITTEN)
        module =
            reflect_module(&verifier->arena, shaders_set_contraction(module, contraction), &same);
    start_module(verifier, driver, module, 1);
    return true;
}

/* NULL on failure. */
static const uint8_t *run_other(Verifier *verifier, VerifyModule bytes,
                                const VerifyOptions *options, Contraction contraction)
{
    Driver *driver = &verifier->driver;
    return start_other(verifier, driver, bytes, options, contraction) ? finish(verifier, driver, 1)
                                                                      : NULL;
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
    const uint8_t *first = run_other(verifier, original, options, CONTRACTION_FORBIDDEN);
    const uint8_t *second = run_other(verifier, other, options, CONTRACTION_FORBIDDEN);
    if (!results_agree(verifier, first, second))
        return false;
    const uint8_t *undecorated = run_other(verifier, original, options, CONTRACTION_DEFAULT);
    return undecorated && !results_agree(verifier, undecorated, other_result);
}

/* `result` is that of run_other. */
static VerifyVerdict judge(const Verifier *verifier, const uint8_t *result, char *reason)
{
    if (result)
        return compare_results(&verifier->plan, &verifier->inputs, verifier->result, result,
                               reason);
    (void)snprintf(reason, VERIFY_REASON_SIZE, "the second run failed: %s",
                   verifier->failure.message);
    return VERIFY_DIFFERENT;
}

VerifyVerdict verify_against_last(Verifier *verifier, VerifyModule module,
                                  const VerifyOptions *options, char reason[VERIFY_REASON_SIZE])
{
    if (!verifier->result)
        return judge(verifier, NULL, reason);
    ArenaMark mark = verifier->arena.top;
    VerifyVerdict verdict =
        judge(verifier, run_other(verifier, module, options, CONTRACTION_AS_WRITTEN), reason);
    arena_release(&verifier->arena, mark);
    return verdict;
}

/*
 * A difference must show within one process, since a shader can let out an address or memory that
 * was never set.
 */
static const uint8_t *finish_other(Verifier *verifier, bool has_started, VerifyModule other,
                                   const VerifyOptions *options)
{
    if (has_started) {
        const uint8_t *result = finish(verifier, &verifier->second, 1);
        if (!result || results_agree(verifier, verifier->result, result))
            return result;
    }
    return run_other(verifier, other, options, CONTRACTION_AS_WRITTEN);
}

void verify_compare(Verifier *verifier, VerifyModule original, VerifyModule other,
                    const VerifyOptions *options, VerifyReport *report)
{
    if (!start_original(verifier, original, options, report))
        return;
    bool has_started = options->side_by_side && start_other(verifier, &verifier->second, other,
                                                            options, CONTRACTION_AS_WRITTEN);
    if (!finish_original(verifier, options, report))
        return;
    report->wrote_nothing =
        memcmp(verifier->result, verifier->inputs.bytes, verifier->inputs.size) == 0;
    if (options->always_repeat && judge(verifier, verifier->result + verifier->inputs.size,
                                        report->reason) != VERIFY_IDENTICAL) {
        report->verdict = VERIFY_UNSTABLE;
        return;
    }
    const uint8_t *result = finish_other(verifier, has_started, other, options);
    report->verdict = judge(verifier, result, report->reason);
    /* A difference may be the original's own doing, so it is given more chances to show that. */
    int repeats = report->verdict == VERIFY_IDENTICAL ? 0 : STABILITY_RUNS - options->always_repeat;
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
