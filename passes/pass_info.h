/* The rows of pass_list.inc, by id. */
#ifndef SPVCACHE_PASSES_PASS_INFO_H
#define SPVCACHE_PASSES_PASS_INFO_H

#include "passes/pass.h"

/* One of the two ways to run is set. */
typedef struct PassInfo {
    const char *name;
    const char *summary;
    FunctionPass *run_on_function;
    ModulePass *run_on_module;
} PassInfo;

const PassInfo *pass_info(PassId id);

#endif
