#include "passes/pass_info.h"

static const PassInfo passes[PASS_COUNT] = {
#define PASS(id, name, scope, function, summary)                                                   \
    [id] = {name, summary, .run_on_##scope = (function)},
#include "passes/pass_list.inc"
#undef PASS
};

const PassInfo *pass_info(PassId id)
{
    return &passes[id];
}

/* The writer numbers the ids; see plan_numbering(). */
void leave_to_writer(Job *job)
{
    (void)job;
}
