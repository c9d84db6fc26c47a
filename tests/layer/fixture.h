/* What the layer's tests share. Each has a daemon of its own, with one worker and an empty cache.
 */
#ifndef SPVCACHE_TESTS_LAYER_FIXTURE_H
#define SPVCACHE_TESTS_LAYER_FIXTURE_H

#include "clients/lib/spvcache.h"
#include "clients/lib/tally.h"
#include "tests/support/daemon/harness.h"
#include "tests/support/mock/call.h"

#include <stdlib.h>

#define FOR_ROUTES(route, end) for (Route route = 0; route < (end); route++)

enum { VALUE = 10 }; /* the usual first specialization value */

extern Daemon server; /* its pid is 0 once a test has ended it */
extern App app;

/* After each test the application ends, and the driver must be left with no object. */
TCase *layer_case(const char *name);

/* Ends the application if it runs, and starts it. The layer reads its environment then. */
void launch(const void *features);
void launch_with_timeout(int milliseconds); /* otherwise it outlasts the test */
void end_server(int signal_number);
uint64_t server_stat(const char *name);

typedef enum Form {
    ORIGINAL,
    PLAIN,   /* `spvcache opt --for-driver`, of a module without variants */
    VARIANT, /* also with the entry point, and the value frozen */
} Form;

const char *shader_path(const char *shader);
/* Our forms are asserted to differ from the original. A `value` of 0 is none. */
TestBytes shader_bytes(const char *shader, Form form, uint32_t value);
Digest shader_digest(const char *shader, Form form, uint32_t value);
bool is_not_original(Digest code);

/* Makes the call, asserts that it worked and what every stage had, and frees it. */
Outcome assert_call(Call *call, Form form);
void assert_route(Route route, Form form); /* the usual call */
void assert_stage(const Call *call, const Outcome *outcome, uint32_t stage, Form form);

/* Of all launches so far. */
uint64_t counted(TallyCounter counter);
const char *shader_name(const char *shader); /* its hash, as the layer spells it */

TCase *asking_case(void);
TCase *drivers_case(void);
TCase *routes_case(void);
TCase *chains_case(void);
TCase *settings_case(void);
TCase *identifiers_case(void);
TCase *waiting_case(void);
TCase *refusals_case(void);
TCase *host_case(void);
TCase *reports_case(void);
TCase *selection_case(void);
TCase *recording_case(void);
TCase *real_case(void);

#endif
