/*
 * Runs compute, vertex and fragment shaders on a Vulkan device with seeded inputs, and compares
 * two modules by what they write. Of the optimizer it shares only the walk over a module's words,
 * so that it can judge it.
 */
#ifndef SPVCACHE_TOOLS_VERIFY_VERIFY_H
#define SPVCACHE_TOOLS_VERIFY_VERIFY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { VERIFY_REASON_SIZE = 200, VERIFY_NAME_SIZE = 64 };

typedef struct VerifyModule {
    const void *code; /* any bytes, at any alignment, in either byte order */
    size_t size;
} VerifyModule;

/* The value of a specialization constant. Its size is the one that the module declares. */
typedef struct VerifyConstant {
    uint32_t id;
    uint64_t bits;
} VerifyConstant;

/* Contents, and thereby the size, for a uniform or storage buffer, in place of seeded ones. */
typedef struct VerifyBuffer {
    uint32_t set;
    uint32_t binding;
    const void *data;
    size_t size;
} VerifyBuffer;

/* All zero is a good default. */
typedef struct VerifyOptions {
    uint64_t seed;
    const char *entry;    /* the entry point's name; NULL for any */
    uint32_t stage;       /* its VkShaderStageFlagBits; 0 for any that can be run */
    uint32_t entry_index; /* among those of that name and stage */
    /* Run the original a second time even if the other module agrees with it. Without this, one
     * that is unstable can be called identical by luck. */
    bool always_repeat;
    uint32_t groups[3]; /* workgroups; 0 gives 2 where the local size is above 1, else 1 */
    const VerifyConstant *constants;
    size_t constant_count;
    const VerifyBuffer *buffers;
    size_t buffer_count;
} VerifyOptions;

typedef enum VerifyVerdict {
    VERIFY_IDENTICAL, /* bit for bit */
    VERIFY_CLOSE,     /* they differ by no more than fused arithmetic explains */
    VERIFY_DIFFERENT, /* also when the original runs and the other module does not */
    VERIFY_UNSTABLE,  /* two runs of the original differ, so nothing can be said */
    VERIFY_NOT_RUN,
} VerifyVerdict;

typedef struct VerifyReport {
    VerifyVerdict verdict;
    /* The original changed no output with this seed, so agreeing with it shows little. */
    bool wrote_nothing;
    uint32_t entry_count;         /* how many values `entry_index` can take */
    char entry[VERIFY_NAME_SIZE]; /* the name of the one chosen, cut to fit */
    /* Where the runs differ, or why there was none. May quote the module: escape it to show it. */
    char reason[VERIFY_REASON_SIZE];
} VerifyReport;

/*
 * Owns a child process that holds the driver. The child starts on first use, serves many modules
 * and is replaced after a crash or a missed deadline. It dies with the thread that started it, so
 * keep a verifier to one thread.
 */
typedef struct Verifier Verifier;

/* `deadline_ms` bounds each run, compilation included. NULL without memory. */
Verifier *verifier_create(unsigned deadline_ms);
void verifier_destroy(Verifier *verifier);

/* Runs both modules on the inputs derived from `original`. */
void verify_compare(Verifier *verifier, VerifyModule original, VerifyModule other,
                    const VerifyOptions *options, VerifyReport *report);

/* Runs one module once. False, with the reason, if it could not be run. */
bool verify_run(Verifier *verifier, VerifyModule module, const VerifyOptions *options,
                char reason[VERIFY_REASON_SIZE]);

/* Runs a module once on the inputs of the last `verify_run`, and compares it with that run. */
VerifyVerdict verify_against_last(Verifier *verifier, VerifyModule module,
                                  const VerifyOptions *options, char reason[VERIFY_REASON_SIZE]);

/*
 * A buffer as the last `verify_run`, or the original in the last `verify_compare`, left it; good
 * until the next of those calls. NULL if there is no such buffer or the module did not run.
 */
const void *verify_buffer(const Verifier *verifier, uint32_t set, uint32_t binding, size_t *size);

/* "identical", "close", "different", "unstable" or "not run". */
const char *verify_verdict_name(VerifyVerdict verdict);

#endif
