/* From the public structures to the optimizer's, and back. What is false has set the result. */
#ifndef SPVCACHE_EMBED_REQUEST_H
#define SPVCACHE_EMBED_REQUEST_H

#include "clients/embed/arguments.h"

/* A context does not keep the memory of a larger module: another job may never come. */
enum { LARGEST_KEPT_BYTES = 8 << 20 };

enum { OLDEST_REQUEST_SIZE = offsetof(SpvcacheOptRequest, target_env) };

/* Of a request with that `struct_size`, and with zeros for the members that it lacks. */
SpvcacheOptRequest request_whole(const SpvcacheOptRequest *given, size_t size);

/* `result` comes in holding the module. `steps` is to be released either way. */
bool request_accept(const SpvcacheOptRequest *given, size_t size, Steps *steps,
                    SpvcacheOptResult *result);

/* If the request asks for that. */
bool request_validate(Optimizer *optimizer, const SpvcacheOptRequest *request, const Steps *steps,
                      SpvcacheOptResult *result);

/* `options->spec` is to be freed either way. */
bool request_options(const SpvcacheOptRequest *request, OptimizeOptions *options,
                     SpvcacheOptResult *result);

void request_conclude(const SpvcacheOptRequest *request, const OptimizeResult *outcome,
                      SpvcacheOptResult *result);

#endif
