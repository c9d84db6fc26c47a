/* Puts generated shaders through the optimizer, the validator and the device. */
#ifndef SPVCACHE_TESTS_RANDOM_TRIAL_H
#define SPVCACHE_TESTS_RANDOM_TRIAL_H

#include "tests/support/generator/compile.h"
#include "tests/support/support.h"
#include "tools/verify/verify.h"

enum { CHAINS = 3, MOST_STEPS = 4, NAME_SIZE = 64 };

/* Far more than the loops of a generated shader take, and less than lavapipe allows. */
enum { ENDLESS_TURNS = 30000 };

/* How a shader's results are judged. Each has its own generator. */
typedef enum Oracle {
    PREDICTED, /* by the interpreter's */
    COMPARED,  /* by the original's on the same device */
} Oracle;

typedef enum Verdict {
    PASSED,
    FAILED,
    UNDECIDED, /* the original is invalid or runs wrong too, or a second driver gets it right */
    VERDICT_COUNT,
} Verdict;

/* For testing the suite itself: what is done to each job's output, or to the original. */
typedef enum Injection {
    INJECT_NOTHING,
    INJECT_ORIGINAL,
    INJECT_SUMS,
    INJECT_COMPARISONS,
    INJECT_TYPES,
    INJECT_UNSET_PATHS,
    INJECT_UNDEFINED_LANES,
    INJECT_BUFFER_LOADS,
    INJECT_DERIVATIVES,
    INJECT_SUBGROUPS,
    INJECT_DEMOTES,
    INJECT_FALLBACK,
    INJECT_CRASH,
    INJECT_HANG,
} Injection;

typedef struct Soak {
    Oracle oracle;
    uint64_t first_seed;
    uint64_t count;
    int workers;
    const char *folder;        /* gets a folder for each seed that does not pass */
    const char *second_driver; /* its manifest, or NULL */
    uint64_t reductions;       /* how many failures to reduce */
    uint64_t reduction_seconds;
    uint64_t reduction_steps; /* 0 for any number */
    bool quiet;
    Injection injection;
} Soak;

typedef struct Totals {
    uint64_t shaders[VERDICT_COUNT];
} Totals;

/* Optimizer jobs, each of which works on the output of the one before. */
typedef struct JobChain {
    OptimizeOptions steps[MOST_STEPS];
    int count;
} JobChain;

/* All that follows from a seed. */
typedef struct Sample {
    RandomShader shader;
    int minor; /* of the SPIR-V version */
    bool with_lines;
    Rng lanes; /* for `undefine_lanes` */
    JobChain chains[CHAINS];
} Sample;

typedef enum FaultKind {
    NO_FAULT, /* or none that a job is to blame for */
    WRONG_RESULT,
    INVALID_OUTPUT,
    UNDEFINED_ARM,
    FALLBACK,
    REFUSAL,
    OTHER_BYTES_IF_PREPARED,
    CRASH,
    HANG,
} FaultKind;

/* Which job went wrong, and how. Holds no pointer, so that it can pass between processes. */
typedef struct Fault {
    Oracle oracle;
    uint64_t seed;
    int chain;
    int step;
    FaultKind kind;
    Injection injection;
    char input[NAME_SIZE]; /* the job's, in the seed's folder */
    char pass[NAME_SIZE];  /* without which a wrong result is right; "" if there is none */
} Fault;

typedef struct Outcome {
    FaultKind kind;
    const char *complaint; /* NULL without a fault */
    TestBytes output;
} Outcome;

/* soak.c */

Totals soak_run(const Soak *soak);

/* trial.c */

/* Writes each file, each line of the log and `fault` ahead of time, so that a crash leaves them. */
Verdict trial_run(const Soak *soak, const char *folder, Verifier *verifier, Fault *fault);

/* job.c */

/* One optimizer job, and every check that needs no device. A hang ends the process. */
Outcome job_run(TestBytes input, OptimizeOptions options, Injection injection);
/* What it means that a process ended with this wait status during `job_run`. */
FaultKind job_death(int status);

/* device.c. `frozen` has a bit for each constant whose value the driver is not told. */

/* NULL, or why the module did not run. */
const char *device_run(Verifier *verifier, const RandomShader *shader, TestBytes code,
                       uint32_t frozen, uint32_t results[RESULT_WORDS]);
/* NULL, or how the module fails to write `shader->expected`. */
const char *device_complaint(Verifier *verifier, const RandomShader *shader, TestBytes code,
                             uint32_t frozen);
/* NULL, or why the module did not run. Those for `device_difference` are compared with it. */
const char *device_set_original(Verifier *verifier, const RandomShader *shader, TestBytes code);
/* NULL, or where the module's results are not the original's. */
const char *device_difference(Verifier *verifier, const RandomShader *shader, TestBytes code);
Verifier *device_create(void);
/* Has the next device that runs something use this manifest. Returns the one before, or NULL. */
const char *device_choose_driver(const char *manifest);

/* undefined.c */

/* Leaves a lane of some shuffles undefined, which GLSL cannot express. */
void undefine_lanes(Rng *rng, TestBytes code);
/* The module as games expect a driver to take it: all that is undefined is zero, and so is a
 * load that is out of bounds, whatever was stored there. */
TestBytes undefined_as_zero(TestBytes code);
/* Whether an OpSelect has an undefined arm, though those of `input` choose only among constants.
 * Mesa then takes the other arm, which `undefined_as_zero` would hide. */
bool gains_undefined_arm(TestBytes input, TestBytes output);

/* reduction.c */

/* Leaves reduced.spv, its disassembly and the script shows-fault in the seed's folder. */
void reduction_run(const Soak *soak, const char *folder, Fault fault);

/* replay.c */

/* Fills in `fault->pass`. */
void replay_find_pass(const char *folder, Fault *fault);
/* The test for `spvcache reduce`: the exit status is 0 if the module shows the folder's fault. */
int replay_main(const char *folder, const char *module);

/* well_defined.c */

/* NULL, or the undefined behaviour that `candidate` risks and its ancestor `before` did not. */
const char *undefined_behaviour_added(TestBytes before, TestBytes candidate);

/* instrument.c */

/* For a module that has the result buffer. `code` itself if it has no loop and nothing undefined.
 */
TestBytes instrument(TestBytes code);

/* injection.c */

void inject_into_original(Injection injection, TestBytes code);
bool inject_into_output(Injection injection, TestBytes code); /* false stands for a fallback */

/* job_chains.c */

Sample sample_from_seed(Oracle oracle, uint64_t seed);
/* A bit for each constant that the first `steps` jobs specialize. */
uint32_t chain_frozen(const JobChain *chain, int steps);
const char *step_describe(const OptimizeOptions *step);

#endif
