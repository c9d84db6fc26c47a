/* `spvcache doctor`: checks the installation, and changes nothing. */
#ifndef SPVCACHE_TOOLS_DOCTOR_DOCTOR_H
#define SPVCACHE_TOOLS_DOCTOR_DOCTOR_H

#include <stdbool.h>

/* Prints what it finds. True if there is no problem. */
bool doctor_run(bool json);

#endif
