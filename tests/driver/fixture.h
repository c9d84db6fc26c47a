/* A daemon for each test, and launches of the suite's programs with and without the layer. */
#ifndef SPVCACHE_TESTS_DRIVER_FIXTURE_H
#define SPVCACHE_TESTS_DRIVER_FIXTURE_H

#include "clients/lib/tally.h"
#include "tests/support/daemon/harness.h"

typedef enum Layer { WITHOUT_LAYER, WITH_LAYER } Layer;

typedef struct Launch {
    const char *out;
    const char *err;
    const Tally *tally; /* of this launch alone */
} Launch;

TCase *driver_case(const char *name);

/* Both assert that the program succeeds, and that the daemon answered whatever it was asked. */
Launch launch_on_radv(Layer layer, const char *program, const char *const *arguments);
Launch launch_on_lavapipe(Layer layer, const char *program, const char *const *arguments);

/* With the same cache, as between two launches by `spvcache run`. */
void restart_daemon(void);

const char *shader_folder(void);

#define assert_counted(launch, counter, expected)                                                  \
    ck_assert_uint_eq((launch).tally->counters[counter], expected)

TCase *caches_case(void);
TCase *validation_case(void);
TCase *depth_case(void);
TCase *setup_case(void);
TCase *replay_case(void);

#endif
