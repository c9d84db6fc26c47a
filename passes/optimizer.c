#include "passes/optimizer.h"

#include "ir/check.h"
#include "ir/debug_read.h"
#include "ir/debug_write.h"
#include "ir/read.h"
#include "passes/canonical_ids.h"
#include "passes/legalize.h"
#include "passes/link_stage.h"
#include "passes/pipeline.h"
#include "passes/prepare.h"
#include "passes/sample_shading.h"

/* After a module larger than this, memory goes back to the system instead of being kept. */
enum { LARGE_MODULE_BYTES = 8 << 20 };

void optimizer_free_arenas(Optimizer *optimizer)
{
    arena_free(&optimizer->arena);
    arena_free(&optimizer->temp);
    arena_free(&optimizer->draft);
    arena_free(&optimizer->home);
}

void optimizer_start_job(Optimizer *optimizer, size_t size)
{
    if (optimizer->last_size > LARGE_MODULE_BYTES)
        optimizer_free_arenas(optimizer);
    arena_reset(&optimizer->arena);
    arena_reset(&optimizer->temp);
    optimizer->last_size = size;
}

void optimizer_load(Optimizer *optimizer, const void *code, size_t size, bool check_thoroughly,
                    bool may_separate)
{
    Module *m = &optimizer->input;
    optimizer_start_job(optimizer, size);
    optimizer->is_separating = may_separate && debug_info_is_imported(code, size);
    if (optimizer->is_separating)
        module_read_with_debug_info(m, &optimizer->arena, &optimizer->temp, code, size);
    else
        module_read(m, &optimizer->arena, &optimizer->temp, code, size);
    prepare_module(m);
    Fault fault = check_thoroughly ? check_everything(m) : check_structure(m);
    if (fault.what)
        module_reject(m, fault.where, "%s", fault.what);
    optimizer->per_sample = sample_shading_find(m);
    optimizer->is_separating = false;
}

Binary optimizer_transform(Optimizer *optimizer, Module *m, List per_sample, const Plan *plan,
                           const Id *copied_ids)
{
    optimizer->running = "preparation";
    if (plan->link)
        link_drop_writes(m, plan->link);
    pipeline_run(m, plan, &optimizer->running);
    optimizer->running = "the final check";
    sample_shading_restore(m, per_sample);
    if (plan->link)
        link_drop_variables(m, plan->link);
    legalize(m);
    Fault fault = check_structure(m);
    if (fault.what)
        failure_raise(&optimizer->failure, REASON_OPTIMIZER_FAULT, "%s", fault.what);
    if (has_debug_info(m) && !plan->drops_debug_info)
        debug_info_restore(m, copied_ids);
    PassId numbering = plan_numbering(plan);
    if (numbering == PASS_CANONICAL_IDS)
        return write_with_canonical_ids(m);
    return module_write(m, numbering == PASS_COMPACT_IDS ? WRITE_COMPACT_IDS : WRITE_SOURCE_IDS);
}
