/* --convert-to-sampled-image, whose value is a list of SET:BINDING pairs. */
#ifndef SPVCACHE_STEPS_SAMPLED_IMAGES_H
#define SPVCACHE_STEPS_SAMPLED_IMAGES_H

#include "steps/steps.h"

#define SAMPLED_IMAGES_FLAG "--convert-to-sampled-image"

bool sampled_images_check(const char *pairs, Message *error);
bool sampled_images_convert(Work *work, const Step *step);

#endif
