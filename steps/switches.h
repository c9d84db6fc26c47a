/* The flags that take no value and count for the whole list, wherever they stand. */
#ifndef SPVCACHE_STEPS_SWITCHES_H
#define SPVCACHE_STEPS_SWITCHES_H

#include "steps/steps.h"

typedef struct Switch {
    char flag[34];
    uint16_t member; /* the offset of the bool in Steps that it sets; 0 for none */
    char summary[60];
} Switch;

/* The last has an empty flag. */
extern const Switch step_switches[];

/* False if the argument is none of them. */
bool steps_read_switch(Steps *steps, const char *argument);

#endif
