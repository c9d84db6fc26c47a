/* What a list of spirv-opt's flags asks for. flags.h reads it, and run.h carries it out. */
#ifndef SPVCACHE_STEPS_STEPS_H
#define SPVCACHE_STEPS_STEPS_H

#include "passes/options.h"
#include "validate/validate.h"

#define SPIRV_VERSION(minor) (0x10000U | (minor) << 8)

enum { MESSAGE_SIZE = 512 };

/* It may quote a flag or the module, so escape it before showing it. */
typedef struct Message {
    char text[MESSAGE_SIZE];
} Message;

typedef enum StepsStatus {
    STEPS_DONE,
    STEPS_DECLINED, /* all was done, but that the optimizer left the module alone */
    STEPS_INVALID,  /* the module, or a value for it */
    STEPS_FAILED,   /* not done as asked, or no memory */
} StepsStatus;

typedef struct Step Step;
typedef struct Work Work; /* see work.h */

/* A flag that does something at its place in the list. kinds.c has them all. */
typedef struct StepKind {
    const char *flag;
    const char *summary;
    bool (*run)(Work *work, const Step *step); /* NULL if it is one of the optimizer's passes */
    const char *pass;                          /* then that, as in OptimizeOptions */

    /* For a flag with a value, which follows = or is the next argument, and is "" if missing. */
    const char *value_name;
    bool (*check_value)(const char *value, Message *error);

    uint32_t job_flags;     /* OptimizeFlag bits for every job of a list that has this step */
    bool removes_dead_code; /* all of it */
} StepKind;

struct Step {
    const StepKind *kind;
    const char *value; /* the flag's value, or the pass; it points into the arguments */
};

/* All zero is an empty list. */
typedef struct Steps {
    Step *items;
    size_t count;
    ValidateOptions validation;
    bool legalizes; /* one of them is --legalize-hlsl */
    bool skips_validation;
    bool validates_after_all;
    bool preserves_bindings;
    bool preserves_interface;
    bool prints_all;
    bool reports_times;
} Steps;

/* Returns false, so that a check can end in `|| message_set(...)`. */
__attribute__((format(printf, 2, 3))) bool message_set(Message *message, const char *format, ...);

bool steps_add(Steps *steps, Step step, Message *error);
void steps_release(Steps *steps);

#endif
