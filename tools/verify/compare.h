/* Compares the memory that two runs of one plan left behind. */
#ifndef SPVCACHE_TOOLS_VERIFY_COMPARE_H
#define SPVCACHE_TOOLS_VERIFY_COMPARE_H

#include "tools/verify/plan.h"

/* Identical, close or different; for the latter two, `reason` gets the first such place. */
VerifyVerdict compare_results(const Plan *plan, const Memory *inputs, const uint8_t *first,
                              const uint8_t *second, char *reason);

#endif
