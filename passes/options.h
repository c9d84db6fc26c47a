/* What a job can be asked to do. plan.c reads it. */
#ifndef SPVCACHE_PASSES_OPTIONS_H
#define SPVCACHE_PASSES_OPTIONS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { OPTIMIZE_REASON_SIZE = 200 };

typedef enum OptimizeFlag {
    OPTIMIZE_STRIP_DEBUG = 1 << 0, /* remove names, source text, lines and NonSemantic debug data */
    OPTIMIZE_KEEP_DEBUG = 1 << 1,  /* leave a module with NonSemantic debug information alone */
    OPTIMIZE_FREEZE = 1 << 2,      /* specialization constants without a value keep their default */
    OPTIMIZE_FOR_DRIVER = 1 << 3,  /* aim at the least work for a driver */
    OPTIMIZE_FOR_SIZE = 1 << 4,    /* aim at the fewest bytes, and never give more than the input */
    /* Run the full checker after each pass. Slow; always on in sanitized builds. */
    OPTIMIZE_CHECK_EACH_PASS = 1 << 16,
    /* Remove NonSemantic debug information, but not names and lines. */
    OPTIMIZE_DROP_DEBUG_SETS = 1 << 17,
    /* The same for the other NonSemantic sets too, which stripping keeps. DebugPrintf stays. */
    OPTIMIZE_DROP_NON_SEMANTIC = 1 << 18,
    /* These hold back the passes that trim an interface. No other pass touches one. */
    OPTIMIZE_PRESERVE_BINDINGS = 1 << 24,
    OPTIMIZE_PRESERVE_INTERFACE = 1 << 25, /* inputs and outputs */
    /* For size, inline every call all the same. Without this, both ways are tried. */
    OPTIMIZE_INLINE_ALL = 1 << 28,
} OptimizeFlag;

/* One entry of a VkSpecializationInfo. */
typedef struct SpecValue {
    uint32_t id;
    uint32_t size; /* in bytes; must be the constant's own, and 4 for a bool */
    uint64_t bits;
} SpecValue;

typedef struct Binding {
    uint32_t set;
    uint32_t number;
    bool is_given;
} Binding;

/* All zero means the default pipeline. */
typedef struct OptimizeOptions {
    const char *passes;    /* "a,b=0.5": run these, in this order; NULL or "" for the default */
    const char *skip;      /* "a,b": leave these out; NULL or "" for none */
    uint32_t flags;        /* OptimizeFlag bits */
    const char *entry;     /* keep only the entry point of this name; NULL or "" for all */
    uint32_t stage;        /* with `entry`: its VkShaderStageFlagBits, or 0 for any */
    const SpecValue *spec; /* constants to freeze; ids that the module lacks are ignored */
    size_t spec_count;
    struct StageLink *link; /* for link.c alone */
} OptimizeOptions;

/* False, with a message that names the fault, if `optimize` would refuse these options. */
bool optimize_options_valid(const OptimizeOptions *options, char error[OPTIMIZE_REASON_SIZE]);

/* Lists the passes by PassId: false once `index` is past the last. */
bool optimizer_pass_info(size_t index, const char **name, const char **summary);

/* Whether the default pipeline can run that pass. */
bool optimizer_pass_is_default(size_t index);

#endif
