/* The driver's calls that create and destroy each kind of object. */
#ifndef SPVCACHE_REPLAY_CREATE_H
#define SPVCACHE_REPLAY_CREATE_H

#include "recording/decode.h"
#include "replay/device.h"

/*
 * `decoded` is not read for code. Shader objects are destroyed at once, and give no handle. A
 * function that the device lacks gives VK_ERROR_EXTENSION_NOT_PRESENT.
 */
VkResult create_object(const Device *device, const Object *object, const Decoded *decoded,
                       uint64_t *handle);
void destroy_object(const Device *device, ObjectKind kind, uint64_t handle);

#endif
