#include "passes/link.h"

#include "ir/raw.h"
#include "passes/link_stage.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

/* An output may be read back only for the sake of another, which has to go first. */
enum { MOST_ROUNDS = 4 };

/* In the order of a pipeline. */
typedef enum Stage { TASK, MESH, VERTEX, CONTROL, EVALUATION, GEOMETRY, FRAGMENT, NO_STAGE } Stage;

static const struct {
    const char *name;
    uint32_t followers; /* a bit for each stage that may come right after it */
} stage_facts[] = {
    [TASK] = {"task", 1 << MESH},
    [MESH] = {"mesh", 1 << FRAGMENT},
    [VERTEX] = {"vertex", 1 << CONTROL | 1 << GEOMETRY | 1 << FRAGMENT},
    [CONTROL] = {"tessellation control", 1 << EVALUATION},
    [EVALUATION] = {"tessellation evaluation", 1 << GEOMETRY | 1 << FRAGMENT},
    [GEOMETRY] = {"geometry", 1 << FRAGMENT},
    [FRAGMENT] = {"fragment", 0},
};

typedef struct Pipeline {
    Optimizer *optimizer;
    LinkedStage *members[NO_STAGE];
    Stage order[NO_STAGE];
    size_t count;
    const LinkedStage *culprit;
} Pipeline;

__attribute__((format(printf, 3, 4))) static bool refuse(Pipeline *pipeline, LinkedStage *stage,
                                                         const char *format, ...)
{
    stage->result = (OptimizeResult){OPTIMIZE_INVALID, REASON_INVALID, .code = stage->code,
                                     .size = stage->size};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(stage->result.detail, sizeof stage->result.detail, format, arguments);
    va_end(arguments);
    pipeline->culprit = stage;
    return false;
}

/* Takes the stage's result so far through a job. Whatever stops that brings back the original. */
static bool run_job(Pipeline *pipeline, LinkedStage *stage, const OptimizeOptions *options)
{
    OptimizeResult *result = &stage->result;
    optimize(pipeline->optimizer, result->code, result->size, options, result);
    free(stage->storage);
    stage->storage = result->status == OPTIMIZE_OPTIMIZED ? malloc(result->size) : NULL;
    if (stage->storage) {
        result->code = memcpy(stage->storage, result->code, result->size);
        return true;
    }
    if (result->status == OPTIMIZE_OPTIMIZED)
        *result = (OptimizeResult){OPTIMIZE_UNCHANGED, REASON_OUT_OF_MEMORY, .fallback = true,
                                   .detail = "out of memory"};
    result->code = stage->code;
    result->size = stage->size;
    if (result->status == OPTIMIZE_INVALID)
        pipeline->culprit = stage;
    return !pipeline->culprit;
}

static Stage stage_of_model(uint32_t model)
{
    if (model <= SpvExecutionModelFragment)
        return VERTEX + model;
    if (model == SpvExecutionModelTaskNV || model == SpvExecutionModelTaskEXT)
        return TASK;
    return model == SpvExecutionModelMeshNV || model == SpvExecutionModelMeshEXT ? MESH : NO_STAGE;
}

/* By its words, since it may be one that the optimizer declined. */
static bool enrol(Pipeline *pipeline, LinkedStage *member)
{
    RawModule module = raw_module(member->result.code, member->result.size);
    Stage stage = NO_STAGE;
    unsigned entry_count = 0;
    FOR_RAW_INSTS (inst, module) {
        if (inst.op == SpvOpEntryPoint && entry_count++ == 0)
            stage = stage_of_model(raw_word(inst, 1));
    }
    if (entry_count != 1)
        return refuse(pipeline, member,
                      "it has %u entry points, and a stage needs one to be chosen", entry_count);
    if (stage == NO_STAGE)
        return refuse(pipeline, member, "it is no stage of a graphics pipeline");
    if (pipeline->members[stage])
        return refuse(pipeline, member, "it is a second %s shader, and a pipeline has one",
                      stage_facts[stage].name);
    pipeline->members[stage] = member;
    return true;
}

static bool put_in_order(Pipeline *pipeline)
{
    Stage previous = NO_STAGE;
    for (Stage stage = 0; stage < NO_STAGE; stage++) {
        LinkedStage *member = pipeline->members[stage];
        if (!member)
            continue;
        if (previous != NO_STAGE && !(stage_facts[previous].followers >> stage & 1))
            return refuse(pipeline, member, "a %s shader cannot come right after a %s shader",
                          stage_facts[stage].name, stage_facts[previous].name);
        member->place = pipeline->count;
        pipeline->order[pipeline->count++] = previous = stage;
    }
    return true;
}

/* The lowest kind that is set; see ScalarKinds. */
static const char *kind_name(ScalarKinds kinds)
{
    static const char *const names[] = {"an 8-bit integer", "a 16-bit integer", "a 32-bit integer",
                                        "a 64-bit integer", "an 8-bit float",   "a 16-bit float",
                                        "a 32-bit float",   "a 64-bit float"};
    return names[__builtin_ctz(kinds)];
}

/* Only what is read has to fit, since real pipelines declare more and work. */
static bool check_fit(Pipeline *pipeline, size_t place, const StageLink *link)
{
    for (unsigned slot = 0; slot < SLOT_FIRST_BUILT_IN; slot++) {
        ScalarKinds read = link->next->read[slot];
        ScalarKinds given = link->outputs.declared[slot];
        if (!read || read == ANY_KIND || (read & given))
            continue;
        return refuse(pipeline, pipeline->members[pipeline->order[place + 1]],
                      "it reads %s at %slocation %u, component %u, where the %s shader has %s",
                      kind_name(read), slot < SLOT_FIRST_PATCH ? "" : "patch ",
                      slot % SLOT_FIRST_PATCH / 4, slot % 4,
                      stage_facts[pipeline->order[place]].name,
                      given ? kind_name(given) : "no output");
    }
    return true;
}

static bool link_stage(Pipeline *pipeline, size_t place, StageLink *link)
{
    LinkedStage *member = pipeline->members[pipeline->order[place]];
    OptimizeOptions options = {.passes = member->options.passes,
                               .skip = member->options.skip,
                               .flags = member->options.flags & ~OPTIMIZE_FREEZE,
                               .link = link};
    for (int round = 0; round < MOST_ROUNDS && member->storage; round++) {
        link->has_run = link->may_gain_more = false;
        if (!run_job(pipeline, member, &options))
            return false;
        if (link->has_run && link->next && !check_fit(pipeline, place, link))
            return false;
        if (!link->may_gain_more)
            break;
    }
    return true;
}

/* From the last stage to the first, so that what one no longer reads goes from those before it. */
static void link_stages(Pipeline *pipeline)
{
    StageLink link = {0};
    Slots next;
    for (size_t place = pipeline->count; place-- > 0;) {
        Stage stage = pipeline->order[place];
        link.is_mesh = stage == MESH;
        link.has_previous = place > 0 && !link.is_mesh; /* a task shader has no outputs */
        if (!link_stage(pipeline, place, &link))
            return;
        next = link.inputs;
        link.next =
            link.has_previous && pipeline->members[stage]->storage && link.has_run ? &next : NULL;
        link.feeds_rasterizer = stage == FRAGMENT;
    }
}

const LinkedStage *optimize_linked(Optimizer *optimizer, LinkedStage *stages, size_t count)
{
    Pipeline pipeline = {.optimizer = optimizer};
    for (size_t i = 0; i < count; i++) {
        stages[i].result = (OptimizeResult){.code = stages[i].code, .size = stages[i].size};
        stages[i].storage = NULL;
    }
    /* A first job makes accesses plain to see, and leaves one entry point. */
    bool good = true;
    for (size_t i = 0; good && i < count; i++)
        good = run_job(&pipeline, &stages[i], &stages[i].options) && enrol(&pipeline, &stages[i]);
    if (good && put_in_order(&pipeline))
        link_stages(&pipeline);
    for (size_t i = 0; pipeline.culprit && i < count; i++) {
        free(stages[i].storage);
        stages[i].storage = NULL;
    }
    return pipeline.culprit;
}
