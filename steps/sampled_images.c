#include "steps/sampled_images.h"

#include "steps/work.h"

#include <stdio.h>

#define SPACES " \t\r\n"

typedef struct Pass {
    char text[sizeof "convert-to-sampled-image=4294967295:4294967295"];
} Pass;

/* Takes the next pair off the list, as the pass that converts it. */
static bool next_pass(const char **pairs, Pass *pass)
{
    const char *pair = *pairs + strspn(*pairs, SPACES);
    size_t length = strcspn(pair, SPACES);
    *pairs = pair + length;
    bool is_plain = length < sizeof "4294967295:4294967295" && !memchr(pair, ',', length);
    snprintf(pass->text, sizeof pass->text, "convert-to-sampled-image=%.*s",
             is_plain ? (int)length : 0, pair);
    return length > 0;
}

bool sampled_images_check(const char *pairs, Message *error)
{
    char fault[OPTIMIZE_REASON_SIZE];
    Pass pass;
    bool good = false;
    for (const char *rest = pairs; next_pass(&rest, &pass);)
        if (!(good = optimize_options_valid(&(OptimizeOptions){.passes = pass.text}, fault)))
            break;
    return good ||
           message_set(error, SAMPLED_IMAGES_FLAG ": needs \"SET:BINDING ...\", not '%s'", pairs);
}

/* The application's layout counts on it, so a module that is left alone is a failure. */
bool sampled_images_convert(Work *work, const Step *step)
{
    Pass pass;
    for (const char *rest = step->value; next_pass(&rest, &pass);) {
        OptimizeResult result;
        if (!work_try(work, (OptimizeOptions){.passes = pass.text}, &result))
            return false;
        if (result.status != OPTIMIZE_OPTIMIZED)
            return work_fail(work, STEPS_FAILED, "cannot honour " SAMPLED_IMAGES_FLAG ": %s",
                             result.detail);
    }
    return true;
}
