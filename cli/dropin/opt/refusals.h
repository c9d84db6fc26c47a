/* The flags of spirv-opt that cannot be honoured. */
#ifndef SPVCACHE_CLI_DROPIN_OPT_REFUSALS_H
#define SPVCACHE_CLI_DROPIN_OPT_REFUSALS_H

#include <stdbool.h>

/* Says why the flag is not taken, or that it is unknown. Returns false. */
bool refuse_flag(const char *argument);

#endif
