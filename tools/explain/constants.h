/* A module's specialization constants, and what a job makes of each. */
#ifndef SPVCACHE_TOOLS_EXPLAIN_CONSTANTS_H
#define SPVCACHE_TOOLS_EXPLAIN_CONSTANTS_H

#include "ir/spec_constants.h"
#include "passes/optimize.h"
#include "tools/common/input.h"
#include "tools/common/spec_value.h"

typedef struct ConstantText {
    Label type; /* "bool", "int32", "uint8", "float16" and so on */
    Label initial;
    Label frozen_at; /* empty if it can still be specialized */
} ConstantText;

/* By rising id. The caller releases them. */
SpecConstants constants_list(const Input *module);

ConstantText constants_describe(const SpecConstant *constant, const OptimizeOptions *applied);

#endif
