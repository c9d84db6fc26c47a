/* The scripts of this suite have `port PROGRAM ...`, which runs one of the build under test. */
#ifndef SPVCACHE_TESTS_PORTS_PORTS_H
#define SPVCACHE_TESTS_PORTS_PORTS_H

#include "tests/support/support.h"

bool port_is_windows(void);

/* Runs in a new folder. $SOURCE is the checkout and $BUILT this machine's build. */
TestRun port_script(const char *text, const char *const *arguments);

TCase *same_bytes_case(void);
TCase *program_case(void);

#endif
