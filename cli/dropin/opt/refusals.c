#include "cli/dropin/opt/refusals.h"

#include "cli/dropin/flags.h"
#include "tools/common/text.h"

static const struct {
    const char *reason;
    const char *const *flags;
} refusals[] = {
    {"the inliner merges returns by itself, so leave it out",
     (const char *const[]){"--merge-return", NULL}},
    {"--scalar-replacement and --ssa-rewrite do its work",
     (const char *const[]){"--convert-local-access-chains", NULL}},
    {"'spvcache explain' shows what each pass did, and its time",
     (const char *const[]){"--print-all", "--time-report", NULL}},
    {"it would change what the shader computes or exposes",
     (const char *const[]){
         "--convert-relaxed-to-half", "--convert-to-sampled-image",
         "--descriptor-array-scalar-replacement", "--descriptor-composite-scalar-replacement",
         "--descriptor-scalar-replacement", "--eliminate-dead-input-components",
         "--eliminate-dead-members", "--eliminate-dead-variables", "--graphics-robust-access",
         "--legalize-multidim-array", "--modify-maximal-reconvergence", "--relax-float-ops",
         "--remove-unused-interface-variables", "--replace-invalid-opcode",
         "--resolve-binding-conflicts", "--split-combined-image-sampler", "--struct-packing",
         "--switch-descriptorset", NULL}},
    {"spvcache has no such pass",
     (const char *const[]){"--amd-ext-to-khr",
                           "--canonicalize-ids",
                           "--code-sink",
                           "--convert-to-untyped",
                           "--fix-func-call-param",
                           "--fix-opextinst-opcodes",
                           "--fix-storage-class",
                           "--inline-entry-points-opaque",
                           "--interpolate-fixup",
                           "--legalize-hlsl",
                           "--loop-fission",
                           "--loop-fusion",
                           "--loop-invariant-code-motion",
                           "--loop-peeling",
                           "--loop-peeling-threshold",
                           "--loop-unroll-partial",
                           "--loop-unswitch",
                           "--remove-dont-inline",
                           "--remove-duplicates",
                           "--replace-desc-array-access-using-var-index",
                           "--spread-volatile-semantics",
                           "--strength-reduction",
                           "--trim-capabilities",
                           "--upgrade-memory-model",
                           "--workaround-1209",
                           "--wrap-opkill",
                           NULL}},
};

static const char *reason_to_refuse(const char *argument)
{
    if (flag_relaxes_code(argument))
        return "the passes rely on the rules that it lifts";
    for (size_t i = 0; i < sizeof refusals / sizeof *refusals; i++)
        for (const char *const *flag = refusals[i].flags; *flag; flag++)
            if (flag_value(argument, *flag))
                return refusals[i].reason;
    return NULL;
}

bool refuse_flag(const char *argument)
{
    const char *reason = reason_to_refuse(argument);
    return reason ? text_complain("%s is not supported: %s", argument, reason)
                  : text_complain("unknown flag '%s'; --help lists the flags", argument);
}
