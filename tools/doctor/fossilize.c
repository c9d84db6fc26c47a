/* Whether Fossilize would be below the layer, which then leaves every shader alone. */
#include "tools/common/variables.h"
#include "tools/doctor/doctor.h"
#include "tools/doctor/errand.h"
#include "tools/doctor/loader.h"
#include "tools/run/manifest.h"
#include "tools/run/order.h"

#include <stdlib.h>
#include <string.h>

#define CONSEQUENCE "so the layer leaves all shaders alone"

static int try_with_variable(const char *unused)
{
    (void)unused;
    setenv("SPVCACHE", "1", 1);
    return loader_try_order();
}

static int try_as_run(const char *unused)
{
    (void)unused;
    manifest_enable_layer();
    return loader_try_order();
}

static void report_run(Checkup *checkup, ErrandResult result)
{
    if (result.status == LOADER_RECORDER_BELOW) {
        checkup_add(checkup, FINDING_PROBLEM,
                    "under 'spvcache run', %s is below the layer, " CONSEQUENCE, result.said);
        checkup_fix(checkup, "name it in VK_INSTANCE_LAYERS, not in VK_LOADER_LAYERS_ENABLE, and "
                             "its folder in VK_LAYER_PATH; if that is so, install spvcache again");
    } else if (result.status == LOADER_RECORDER_ABOVE) {
        checkup_add(checkup, FINDING_OK,
                    "under 'spvcache run', %s is above the layer and records originals",
                    result.said);
    }
}

/* Where the loader makes no instance or leaves out the layer, the check of the layer says so. */
void doctor_check_fossilize(Checkup *checkup)
{
    checkup->check = "fossilize";
    if (!order_has_fossilize(checkup_keep(checkup, manifest_search_path())))
        return;
    report_run(checkup, errand_run(checkup, try_as_run, NULL));
    ErrandResult alone = errand_run(checkup, try_with_variable, NULL);
    if (alone.status != LOADER_RECORDER_BELOW)
        return;
    bool is_in_use = strcmp(variables_get("SPVCACHE", ""), "1") == 0;
    checkup_add(checkup, is_in_use ? FINDING_PROBLEM : FINDING_NOTE,
                "with SPVCACHE=1 alone, %s is below the layer, " CONSEQUENCE, alone.said);
    checkup_fix(checkup, "start games with 'spvcache run -- %%command%%' in place of SPVCACHE=1");
}
