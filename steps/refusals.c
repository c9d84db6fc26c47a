/* Tells a flag of spirv-opt that we lack from a mistake in typing. */
#include "steps/refusals.h"

#include "base/flag.h"

static const char lacking[][48] = {
    "--amd-ext-to-khr",
    "--code-sink",
    "--convert-relaxed-to-half",
    "--convert-to-untyped",
    "--descriptor-array-scalar-replacement",
    "--descriptor-composite-scalar-replacement",
    "--descriptor-scalar-replacement",
    "--fix-func-call-param",
    "--fix-opextinst-opcodes",
    "--graphics-robust-access",
    "--loop-fission",
    "--loop-fusion",
    "--loop-invariant-code-motion",
    "--loop-peeling",
    "--loop-peeling-threshold",
    "--loop-unroll-partial",
    "--loop-unswitch",
    "--modify-maximal-reconvergence",
    "--relax-float-ops",
    "--replace-desc-array-access-using-var-index",
    "--replace-invalid-opcode",
    "--resolve-binding-conflicts",
    "--split-combined-image-sampler",
    "--spread-volatile-semantics",
    "--struct-packing",
    "--switch-descriptorset",
    "--upgrade-memory-model",
    "--workaround-1209",
};

bool refuse_flag(const char *argument, Message *error)
{
    for (size_t i = 0; i < sizeof lacking / sizeof *lacking; i++)
        if (flag_value(argument, lacking[i]))
            return message_set(error, "%s is not supported: spvcache lacks this pass of spirv-opt",
                               argument);
    return message_set(error, "unknown flag '%s'; 'spvcache-opt --help' lists the flags", argument);
}
