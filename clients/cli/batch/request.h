/* The command line's options as a request of libspvcache. */
#ifndef SPVCACHE_CLI_BATCH_REQUEST_H
#define SPVCACHE_CLI_BATCH_REQUEST_H

#include "clients/cli/common/input.h"
#include "clients/cli/options/options.h"
#include "clients/lib/spvcache.h"

/* The data is the list of values itself. The caller frees the entries. */
SpvcacheSpecialization remote_specialization(const SpecValues *values);

/* The request points to the arguments. */
SpvcacheRequest request_from_options(const Options *options, const Input *module,
                                     const SpvcacheSpecialization *specialization);

#endif
