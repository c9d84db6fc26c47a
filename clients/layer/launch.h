/* Where this process counts and records. */
#ifndef SPVCACHE_LAYER_LAUNCH_H
#define SPVCACHE_LAYER_LAUNCH_H

#include "clients/lib/launch_files.h"

void launch_find_files(LaunchFiles *files);

#endif
