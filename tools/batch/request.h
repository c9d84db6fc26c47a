/* The command line's options as a request of libspvcache. */
#ifndef SPVCACHE_TOOLS_BATCH_REQUEST_H
#define SPVCACHE_TOOLS_BATCH_REQUEST_H

#include "clients/lib/spvcache.h"
#include "tools/common/input.h"
#include "tools/common/optimizer_settings.h"

/* The data is the list of values itself. The caller frees the entries. */
SpvcacheSpecialization remote_specialization(const SpecValues *values);

/* The request points to the arguments. */
SpvcacheRequest request_from_settings(const OptimizerSettings *settings, const Input *module,
                                      const SpvcacheSpecialization *specialization);

#endif
