/*
 * Each test has a sound installation of its own in kit/, with the folder of its manifests in
 * $LAYERS, and an empty HOME. There is no Vulkan driver, since one is slow to load.
 */
#ifndef SPVCACHE_TESTS_DOCTOR_FIXTURE_H
#define SPVCACHE_TESTS_DOCTOR_FIXTURE_H

#include "tests/support/shell/shell.h"

/* In a script: brings back the machine's drivers, but none of its layers. */
#define DRIVERS "unset VK_ICD_FILENAMES; XDG_DATA_DIRS=$PWD/host;"

/* In a script: leaves a cache with one entry, and no daemon. */
#define FILLED "spvcache get a.spv -o b.spv; spvcache stop;"

/* In a script: runs the rest, up to a closing quote, with an empty /run and a right to mount. */
#define OWN_MOUNTS "unshare --map-root-user --mount bash -ec 'mount -t tmpfs none /run;"

/* In a script, before a file's name: builds that library from the C on standard input. */
#define COMPILE "cc -shared -fPIC -xc - -o "

#define DOCTOR "spvcache doctor --json"

/* A script that ends in DOCTOR, and a finding that must come of it. */
typedef struct Scenario {
    const char *script;
    const char *check; /* or several, with spaces */
    const char *status;
    const char *message; /* a part of it */
    const char *fix;     /* likewise */
    bool is_fixed;       /* by the fix, as a command */
} Scenario;

/* Also asserts that no other check finds a problem, and the exit status. */
void assert_finding(const Scenario *scenario);

TCase *doctor_case(const char *name);

TCase *report_case(void);
TCase *service_case(void);
TCase *layer_case(void);
TCase *steam_case(void);

#endif
