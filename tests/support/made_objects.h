/* Objects of a recording, as the layer would encode them. */
#ifndef SPVCACHE_TESTS_SUPPORT_MADE_OBJECTS_H
#define SPVCACHE_TESTS_SUPPORT_MADE_OBJECTS_H

#include "recording/object.h"

/* `extension` may be NULL. */
Object made_device(const char *application, const char *extension);

Object made_layout(void);

/* Well-formed SPIR-V that differs with `number`, and has that many words that do not compress. */
Object made_code(uint32_t number, uint32_t noise_words);

Object made_compute(ObjectId code, ObjectId layout);

/* A library of no state of its own that links another, or none if that is 0. */
Object made_library(ObjectId linked);

#endif
