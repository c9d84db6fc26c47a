/* All that happens to one shader. */
#include "tests/random/trial.h"

#include "tests/support/spirv_tools.h"

#include <stdio.h>
#include <string.h>

typedef struct Module {
    const char *name; /* of its file */
    TestBytes code;
    uint32_t frozen; /* a bit for each id that has been specialized */
} Module;

typedef struct Trial {
    const Soak *soak;
    const char *folder;
    FILE *log;
    Verifier *verifier;
    Fault *fault;
    Sample sample;
    Module original;
    int modules; /* made so far */
    Module passed[CHAINS + 1];
    int passed_count;
} Trial;

/* Logs the complaint, if there is one. */
static bool is_sound(const Trial *trial, const char *subject, const char *complaint)
{
    if (complaint)
        fprintf(trial->log, "  %s: %s\n", subject, complaint);
    return !complaint;
}

static void save(const Trial *trial, const char *name, const void *data, size_t size)
{
    test_write_file(test_format("%s/%s", trial->folder, name), data, size);
}

static const char *complaint_on(Verifier *verifier, const Trial *trial, const Module *module)
{
    const RandomShader *shader = &trial->sample.shader;
    if (trial->soak->oracle == COMPARED)
        return device_difference(verifier, shader, module->code);
    return device_complaint(verifier, shader, module->code, module->frozen);
}

static const char *second_opinion(const Trial *trial, const Module *module)
{
    const char *first = device_choose_driver(trial->soak->second_driver);
    Verifier *verifier = device_create();
    const char *complaint = NULL;
    if (trial->soak->oracle == COMPARED)
        complaint = device_set_original(verifier, &trial->sample.shader, trial->original.code);
    complaint = complaint ? complaint : complaint_on(verifier, trial, module);
    verifier_destroy(verifier);
    device_choose_driver(first);
    return complaint;
}

/* UNDECIDED if only the second driver gets it right. */
static Verdict run(const Trial *trial, const Module *module)
{
    if (is_sound(trial, module->name, complaint_on(trial->verifier, trial, module)))
        return PASSED;
    if (!trial->soak->second_driver ||
        !is_sound(trial, test_format("%s on the second driver", module->name),
                  second_opinion(trial, module)))
        return FAILED;
    fprintf(trial->log, "  %s: the first driver's fault; the second gets it right\n", module->name);
    return UNDECIDED;
}

/* The driver's compiler takes most of a trial's time. */
static Verdict run_unless_passed(Trial *trial, const Module *module)
{
    for (const Module *at = trial->passed; at < trial->passed + trial->passed_count; at++)
        if (at->frozen == module->frozen && test_bytes_equal(at->code, module->code))
            return PASSED;
    Verdict verdict = run(trial, module);
    if (verdict == PASSED)
        trial->passed[trial->passed_count++] = *module;
    return verdict;
}

static void blame(const Trial *trial, int step, const Module *input, FaultKind kind)
{
    trial->fault->step = step;
    trial->fault->kind = kind;
    (void)snprintf(trial->fault->input, sizeof trial->fault->input, "%s", input->name);
}

static bool take_step(Trial *trial, const JobChain *chain, int step, Module *modules)
{
    const Module *input = &modules[step];
    const char *name = test_format("%d.spv", ++trial->modules);
    fprintf(trial->log, "  opt %s -o %s%s\n", input->name, name,
            step_describe(&chain->steps[step]));
    blame(trial, step, input, CRASH); /* unless the job returns */
    Outcome outcome = job_run(input->code, chain->steps[step], trial->soak->injection);
    trial->fault->kind = outcome.kind;
    bool same = test_bytes_equal(input->code, outcome.output);
    if (outcome.output.data && !same)
        save(trial, name, outcome.output.data, outcome.output.size);
    modules[step + 1] =
        (Module){same ? input->name : name, outcome.output, chain_frozen(chain, step + 1)};
    return is_sound(trial, name, outcome.complaint);
}

/* All steps after a wrong one are wrong too, so the others only run to find it. */
static Verdict follow(Trial *trial, const JobChain *chain)
{
    Module modules[MOST_STEPS + 1] = {trial->original};
    for (int step = 0; step < chain->count; step++)
        if (!take_step(trial, chain, step, modules))
            return FAILED;
    Verdict verdict = run_unless_passed(trial, &modules[chain->count]);
    if (verdict != FAILED)
        return verdict;
    if (run(trial, &trial->original) == FAILED) {
        fprintf(trial->log, "  the original runs wrong too\n");
        return UNDECIDED;
    }
    int step = 0;
    while (step + 1 < chain->count && run(trial, &modules[step + 1]) != FAILED)
        step++;
    blame(trial, step, &modules[step], WRONG_RESULT);
    return FAILED;
}

/* UNDECIDED if glslang writes an invalid module, as it does for some constant expressions. */
static Verdict make_original(Trial *trial)
{
    Sample *sample = &trial->sample;
    const RandomShader *shader = &sample->shader;
    Module *original = &trial->original;
    original->name = "0.spv";
    save(trial, stage_file_name(shader->stage), shader->source, strlen(shader->source));
    save(trial, "inputs.bin", shader->inputs, sizeof shader->inputs);
    if (trial->soak->oracle == PREDICTED)
        save(trial, "expected.bin", shader->expected, sizeof shader->expected);
    OptimizeOptions values = {.spec = shader->spec, .spec_count = shader->spec_count};
    fprintf(trial->log, "  SPIR-V 1.%d, to be run with:%s\n", sample->minor,
            step_describe(&values));
    if (!is_sound(trial, original->name,
                  compile_stage(shader->source, shader->stage, sample->minor, sample->with_lines,
                                &original->code)))
        return FAILED;
    if (trial->soak->oracle == COMPARED)
        undefine_lanes(&sample->lanes, original->code);
    inject_into_original(trial->soak->injection, original->code);
    save(trial, original->name, original->code.data, original->code.size);
    return is_sound(trial, original->name, spirv_tools_error(original->code)) ? PASSED : UNDECIDED;
}

static bool run_original(Trial *trial)
{
    const Module *original = &trial->original;
    trial->passed[trial->passed_count++] = *original;
    return is_sound(trial, original->name,
                    device_set_original(trial->verifier, &trial->sample.shader, original->code));
}

static Verdict follow_chains(Trial *trial)
{
    if (trial->soak->oracle == COMPARED && !run_original(trial))
        return UNDECIDED;
    Verdict verdict = PASSED;
    for (int chain = 0; chain < CHAINS && verdict != FAILED; chain++) {
        trial->fault->chain = chain;
        Verdict next = follow(trial, &trial->sample.chains[chain]);
        verdict = next == PASSED ? verdict : next;
    }
    return verdict;
}

Verdict trial_run(const Soak *soak, const char *folder, Verifier *verifier, Fault *fault)
{
    Trial trial = {.soak = soak,
                   .folder = folder,
                   .log = fopen(test_format("%s/log", folder), "we"),
                   .verifier = verifier,
                   .fault = fault,
                   .sample = sample_from_seed(fault->oracle, fault->seed)};
    ck_assert_ptr_nonnull(trial.log);
    setlinebuf(trial.log);
    Verdict verdict = make_original(&trial);
    if (verdict == PASSED)
        verdict = follow_chains(&trial);
    fclose(trial.log);
    return verdict;
}
