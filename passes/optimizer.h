/* The memory that jobs reuse, and the two halves of every job: reading, and passes with writing. */
#ifndef SPVCACHE_PASSES_OPTIMIZER_H
#define SPVCACHE_PASSES_OPTIMIZER_H

#include "ir/write.h"
#include "passes/function_cache.h"
#include "passes/variant_way.h"

typedef struct Optimizer {
    Failure failure;
    Arena arena;
    Arena temp;
    Module input;
    List per_sample;          /* of the input; see sample_shading.h */
    FunctionCache *functions; /* of the input, if it is a prepared module */
    VariantSurvey survey;     /* of the input, if it is prepared or the job is a variant */
    Module variant;
    Arena draft; /* these two are for the first stage of a variant */
    Arena home;
    bool is_linking;
    bool is_separating;  /* the input's debug information from its code */
    const char *running; /* the pass at work; NULL until the input has been accepted */
    size_t last_size;
    void *saved_output; /* from malloc(); see for_size.c */
} Optimizer;

/* The optimizer stays usable. */
void optimizer_free_arenas(Optimizer *optimizer);

/* Gives back what the last job allocated. `size` is that of the next input. */
void optimizer_start_job(Optimizer *optimizer, size_t size);

/* Starts a job, and reads and checks `optimizer->input`. */
void optimizer_load(Optimizer *optimizer, const void *code, size_t size, bool check_thoroughly,
                    bool may_separate);

/* Runs the passes, checks the module and writes it. `copied_ids` is as for debug_info_restore(). */
Binary optimizer_transform(Optimizer *optimizer, Module *m, List per_sample, const Plan *plan,
                           const Id *copied_ids);

#endif
