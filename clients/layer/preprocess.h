/* Gets our code for the stages of a call, and makes create infos that name it. */
#ifndef SPVCACHE_LAYER_PREPROCESS_H
#define SPVCACHE_LAYER_PREPROCESS_H

#include "clients/layer/feedback.h"
#include "clients/layer/record.h"

typedef struct Site Site;

/* One pipeline of a call. */
typedef struct Pipeline {
    PipelineInfo original; /* a copy; what it points to is the application's */
    PipelineView view;
    HashedCodes hashed;     /* of its stages with chained code */
    bool is_asked;          /* the driver is asked for it before it is compiled */
    PipelineInfo *ours;     /* NULL unless a stage has our code */
    uint32_t missed_stages; /* a bit for each that a question by identifiers had, in vain */
    bool is_identified;     /* it was found by the identifiers of our code */
    bool is_had;            /* by the driver */
    bool skips_question;    /* the last question was left out, since it would only be counted */
    Feedback *feedback;     /* stands in for that question, or is NULL */
    VkResult result;        /* of asking */
    VkPipeline *handle;     /* the application's, null until it is made */
    Site *sites;            /* one for each stage, or NULL */
} Pipeline;

/* Zeroed, it is empty. */
typedef struct Answered {
    SpvcacheResult *results;
    size_t count;
} Answered;

/* Whether it is asked for, is not yet made, and may be given our code. */
bool preprocess_applies(const Pipeline *pipeline);

/* Whether a stage shows code that can gain. */
bool preprocess_stage_can_gain(Device *device, PipelineView *view, uint32_t index);

/* Sets `ours` in those to which it applies, with one exchange for all. Whatever
 * fails leaves a pipeline with its originals. */
Answered preprocess(Device *device, Scratch *scratch, Pipeline *pipelines, uint32_t count);

/* Once the driver has finished with every `ours`. */
void preprocess_release(Device *device, Answered answered, const Pipeline *pipelines,
                        uint32_t count);

#endif
