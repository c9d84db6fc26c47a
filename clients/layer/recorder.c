/* The loader gives a layer the functions of those below it, but not their names. */
#include "clients/layer/recorder.h"

#include <dlfcn.h>
#include <string.h>

/* Steam's library is libVkLayer_steam_fossilize.so, and upstream's libVkLayer_fossilize.so. */
static bool is_recorder(PFN_vkGetDeviceProcAddr function)
{
    Dl_info library;
    return dladdr((void *)function, &library) && library.dli_fname &&
           strcasestr(basename(library.dli_fname), "fossilize");
}

bool recorder_is_below(const VkLayerDeviceLink *link)
{
    while (link && !is_recorder(link->pfnNextGetDeviceProcAddr))
        link = link->pNext;
    return link != NULL;
}
