/* The command line's options as a request of libspvcache. */
#ifndef SPVCACHE_TOOLS_BATCH_REQUEST_H
#define SPVCACHE_TOOLS_BATCH_REQUEST_H

#include "cli/options/options.h"
#include "clients/lib/spvcache.h"
#include "tools/common/input.h"

/* The data is the list of values itself. The caller frees the entries. */
SpvcacheSpecialization remote_specialization(const SpecValues *values);

/* The request points to the arguments. */
SpvcacheRequest request_from_options(const Options *options, const Input *module,
                                     const SpvcacheSpecialization *specialization);

#endif
