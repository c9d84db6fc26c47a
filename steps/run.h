/* Does to a module what the steps say, in their order. It prints nothing and opens no file. */
#ifndef SPVCACHE_STEPS_RUN_H
#define SPVCACHE_STEPS_RUN_H

#include "steps/work.h"

/* Takes a `work` that is filled in up to its `size`. False if it is invalid or has failed. */
bool steps_run(Work *work);

#endif
