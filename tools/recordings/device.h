/* The names in a device configuration, where some programs put their own path. */
#ifndef SPVCACHE_TOOLS_RECORDINGS_DEVICE_H
#define SPVCACHE_TOOLS_RECORDINGS_DEVICE_H

#include "recording/encode.h"

/* A hash of the application's and the engine's names, without folders. False if it is malformed. */
bool device_application_key(const Object *device, uint64_t *key);

/* The same configuration with the folders taken off both names. If true, call encoded_free. */
bool device_without_paths(const Object *device, Encoded *out);

#endif
