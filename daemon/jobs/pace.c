/* The arithmetic of the throttle, with no clock of its own. */
#include "daemon/jobs/pace.h"

/* Below this, a load is an idle desktop's, or an error of measuring.
 */
static const double idle_load = 0.2;

/* A program that competes with us for a processor gets about half of what it wants. */
static const double wanted_per_load = 2;

static const double ns_per_ms = 1e6;

Pace pace_begin(unsigned processors, unsigned percent)
{
    return (Pace){.whole = processors, .least = processors * percent / 100.0, .rate = processors};
}

void pace_note_load(Pace *pace, double load)
{
    unsigned left_to_others = load < idle_load ? 0 : (unsigned)(wanted_per_load * load) + 1;
    double spare = pace->whole - left_to_others;
    pace->rate = spare > pace->least ? spare : pace->least;
}

void pace_note_work(Pace *pace, uint64_t used_ns, uint64_t elapsed_ns)
{
    double debt_ns = pace->debt_ns + (double)used_ns - pace->rate * (double)elapsed_ns;
    double most_ns = pace->rate * PACE_LONGEST_PAUSE_MS * ns_per_ms;
    if (debt_ns < 0 || !pace_is_limited(pace)) {
        debt_ns = 0; /* time that went unused is not saved up for a burst */
    }
    pace->debt_ns = debt_ns < most_ns ? debt_ns : most_ns;
}

bool pace_is_limited(const Pace *pace)
{
    return pace->rate < pace->whole;
}

bool pace_has_room(const Pace *pace, unsigned running)
{
    return !pace_is_limited(pace) || running < pace->rate;
}

uint64_t pace_pause_ms(const Pace *pace)
{
    return pace_is_limited(pace) ? (uint64_t)(pace->debt_ns / pace->rate / ns_per_ms) : 0;
}
