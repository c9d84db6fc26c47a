#include "recording/object.h"

#include "base/hash.h"

ObjectId object_id(ObjectKind kind, const void *bytes, size_t size)
{
    ObjectId id = hash_bytes(kind, bytes, size);
    return id != 0 ? id : 1;
}
