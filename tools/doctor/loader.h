/* Has the machine's Vulkan loader make an instance with the layer, as it would for a game. */
#ifndef SPVCACHE_TOOLS_DOCTOR_LOADER_H
#define SPVCACHE_TOOLS_DOCTOR_LOADER_H

/* None is 1, the status with which other code is most likely to exit. */
typedef enum LoaderVerdict {
    LOADER_LOADED = 0,
    LOADER_ABSENT = 10,
    LOADER_NO_DRIVER,
    LOADER_UNLOADABLE, /* the library, whoever tries */
    LOADER_PASSED_OVER,
    LOADER_RECORDER_ABOVE,
    LOADER_RECORDER_BELOW,
} LoaderVerdict;

/* For isolated_call. Returns a LoaderVerdict on the layer's library, and prints the details. */
int loader_try(const char *library);

/*
 * Likewise, once the layer is enabled. Turns Fossilize on too, returns a LoaderVerdict on where the
 * loader puts it, and prints its name. LOADER_PASSED_OVER if either is left out.
 */
int loader_try_order(void);

#endif
