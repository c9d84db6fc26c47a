/* Derives a plan from a module. */
#ifndef SPVCACHE_TOOLS_VERIFY_PLAN_BUILD_H
#define SPVCACHE_TOOLS_VERIFY_PLAN_BUILD_H

#include "tools/verify/plan.h"

/* Derives the plan and fills `memory`, which must be empty, with the seeded inputs. */
bool plan_build(Plan *plan, Memory *memory, const Reflection *module, char *reason);

#endif
