/* All that happens to one shader. */
#include "tests/random/trial.h"

#include "tests/corpus/corpus.h"

#include <stdio.h>
#include <string.h>

typedef struct Module {
    const char *name; /* of its file */
    TestBytes code;
    uint32_t frozen; /* a bit for each id that has been specialized */
} Module;

typedef struct Trial {
    const Campaign *campaign;
    const char *folder;
    FILE *log;
    Verifier *verifier;
    Fault *fault;
    Draw draw;
    Module original;
    int modules; /* made so far */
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

/* UNDECIDED if only the second driver gets it right. */
static Verdict run(const Trial *trial, const Module *module)
{
    const RandomShader *shader = &trial->draw.shader;
    const char *second = trial->campaign->second_driver;
    if (is_sound(trial, module->name,
                 device_complaint(trial->verifier, shader, module->code, module->frozen)))
        return PASSED;
    if (!second || !is_sound(trial, test_format("%s on the second driver", module->name),
                             device_second_opinion(second, shader, module->code, module->frozen)))
        return FAILED;
    fprintf(trial->log, "  %s: the first driver's fault; the second gets it right\n", module->name);
    return UNDECIDED;
}

static void blame(const Trial *trial, int step, const Module *input, FaultKind kind)
{
    trial->fault->step = step;
    trial->fault->kind = kind;
    (void)snprintf(trial->fault->input, sizeof trial->fault->input, "%s", input->name);
}

static bool take_step(Trial *trial, const Route *route, int step, Module *modules)
{
    const Module *input = &modules[step];
    const char *name = test_format("%d.spv", ++trial->modules);
    fprintf(trial->log, "  opt %s -o %s%s\n", input->name, name,
            step_describe(&route->steps[step]));
    blame(trial, step, input, CRASH); /* unless the job returns */
    Outcome outcome = job_run(input->code, route->steps[step], trial->campaign->spoiler);
    trial->fault->kind = outcome.kind;
    bool same = test_bytes_equal(input->code, outcome.output);
    if (outcome.output.data && !same)
        save(trial, name, outcome.output.data, outcome.output.size);
    modules[step + 1] =
        (Module){same ? input->name : name, outcome.output, route_frozen(route, step + 1)};
    return is_sound(trial, name, outcome.complaint);
}

/* A wrong step spoils all after it, so the others only run to find it. */
static Verdict follow(Trial *trial, const Route *route)
{
    Module modules[MOST_STEPS + 1] = {trial->original};
    for (int step = 0; step < route->count; step++)
        if (!take_step(trial, route, step, modules))
            return FAILED;
    Verdict verdict = run(trial, &modules[route->count]);
    if (verdict != FAILED)
        return verdict;
    if (run(trial, &trial->original) == FAILED) {
        fprintf(trial->log, "  the original runs wrong too\n");
        return UNDECIDED;
    }
    int step = 0;
    while (step + 1 < route->count && run(trial, &modules[step + 1]) != FAILED)
        step++;
    blame(trial, step, &modules[step], WRONG_RESULT);
    return FAILED;
}

static bool make_original(Trial *trial)
{
    const Draw *draw = &trial->draw;
    const RandomShader *shader = &draw->shader;
    Module *original = &trial->original;
    original->name = "0.spv";
    save(trial, "shader.comp", shader->source, strlen(shader->source));
    save(trial, "inputs.bin", shader->inputs, sizeof shader->inputs);
    save(trial, "expected.bin", shader->expected, sizeof shader->expected);
    OptimizeOptions values = {.spec = shader->spec, .spec_count = shader->spec_count};
    fprintf(trial->log, "  SPIR-V 1.%d, to be run with:%s\n", draw->minor, step_describe(&values));
    if (!is_sound(trial, original->name,
                  compile_shader(shader->source, draw->minor, draw->with_lines, &original->code)))
        return false;
    spoil_original(trial->campaign->spoiler, original->code);
    save(trial, original->name, original->code.data, original->code.size);
    return is_sound(trial, original->name, spirv_tools_error(original->code));
}

Verdict trial_run(const Campaign *campaign, const char *folder, Verifier *verifier, Fault *fault)
{
    Trial trial = {.campaign = campaign,
                   .folder = folder,
                   .log = fopen(test_format("%s/log", folder), "we"),
                   .verifier = verifier,
                   .fault = fault,
                   .draw = draw_from_seed(fault->seed)};
    ck_assert_ptr_nonnull(trial.log);
    setlinebuf(trial.log);
    Verdict verdict = make_original(&trial) ? PASSED : FAILED;
    for (int route = 0; route < ROUTES && verdict != FAILED; route++) {
        fault->route = route;
        Verdict next = follow(&trial, &trial.draw.routes[route]);
        verdict = next == PASSED ? verdict : next;
    }
    fclose(trial.log);
    return verdict;
}
