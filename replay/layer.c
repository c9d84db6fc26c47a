#include "replay/layer.h"

#include "base/file.h"
#include "recording/spool.h"
#include "replay/parent.h"
#include "settings/settings.h"

#include <errno.h>
#include <inttypes.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

const Tally *layer_prepare(uint32_t seconds)
{
    unsetenv(SPOOL_VARIABLE);
    setenv(SETTINGS_APPLIED_VARIABLE, "1", 1);

    /* Nobody is waiting, so the layer has half of the time in place of a game's deadline. */
    char text[64];
    snprintf(text, sizeof text, "%" PRIu64, (uint64_t)seconds * 500);
    setenv("SPVCACHE_TIMEOUT_MS", text, 1);

    int fd = memfd_create("tally", MFD_CLOEXEC);
    snprintf(text, sizeof text, TALLY_OWN_FILES "%d", fd);
    setenv(TALLY_VARIABLE, text, 1);
    const Tally *tally = NULL;
    if (fd < 0 || file_write(fd, &(Tally){.version = TALLY_VERSION}, sizeof(Tally)) != 0 ||
        !(tally = tally_open(text)))
        parent_give_up(REPLAY_NO_DEVICE, "cannot make the layer's counters: %s", strerror(errno));
    return tally;
}

static int is_layer(struct dl_phdr_info *library, size_t size, void *unused)
{
    (void)size;
    (void)unused;
    return strstr(library->dlpi_name, "libVkLayer_spvcache") != NULL;
}

void layer_require(void)
{
    if (!dl_iterate_phdr(is_layer, NULL))
        parent_give_up(REPLAY_NO_DEVICE,
                       "Vulkan did not load spvcache's layer; see 'spvcache doctor'");
}
