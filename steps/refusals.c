/* Tells a flag of spirv-opt that we lack from a mistake in typing. */
#include "steps/refusals.h"

#include "base/flag.h"

#define CHANGES_MEANING "it would change what the shader computes or exposes"
#define NO_SUCH_PASS "spvcache lacks this pass of spirv-opt"

static const struct {
    const char *flag;
    const char *reason;
} refusals[] = {
    {"--amd-ext-to-khr", NO_SUCH_PASS},
    {"--code-sink", NO_SUCH_PASS},
    {"--convert-relaxed-to-half", CHANGES_MEANING},
    {"--convert-to-untyped", NO_SUCH_PASS},
    {"--descriptor-array-scalar-replacement", CHANGES_MEANING},
    {"--descriptor-composite-scalar-replacement", CHANGES_MEANING},
    {"--descriptor-scalar-replacement", CHANGES_MEANING},
    {"--fix-func-call-param", NO_SUCH_PASS},
    {"--fix-opextinst-opcodes", NO_SUCH_PASS},
    {"--graphics-robust-access", CHANGES_MEANING},
    {"--loop-fission", NO_SUCH_PASS},
    {"--loop-fusion", NO_SUCH_PASS},
    {"--loop-invariant-code-motion", NO_SUCH_PASS},
    {"--loop-peeling", NO_SUCH_PASS},
    {"--loop-peeling-threshold", NO_SUCH_PASS},
    {"--loop-unroll-partial", NO_SUCH_PASS},
    {"--loop-unswitch", NO_SUCH_PASS},
    {"--modify-maximal-reconvergence", CHANGES_MEANING},
    {"--relax-float-ops", CHANGES_MEANING},
    {"--replace-desc-array-access-using-var-index", NO_SUCH_PASS},
    {"--replace-invalid-opcode", CHANGES_MEANING},
    {"--resolve-binding-conflicts", CHANGES_MEANING},
    {"--split-combined-image-sampler", CHANGES_MEANING},
    {"--spread-volatile-semantics", NO_SUCH_PASS},
    {"--struct-packing", CHANGES_MEANING},
    {"--switch-descriptorset", CHANGES_MEANING},
    {"--upgrade-memory-model", NO_SUCH_PASS},
    {"--workaround-1209", NO_SUCH_PASS},
};

bool refuse_flag(const char *argument, Message *error)
{
    for (size_t i = 0; i < sizeof refusals / sizeof *refusals; i++)
        if (flag_value(argument, refusals[i].flag))
            return message_set(error, "%s is not supported: %s", argument, refusals[i].reason);
    return message_set(error, "unknown flag '%s'; 'spvcache-opt --help' lists the flags", argument);
}
