/* Whether Fossilize would be below the layer, which then leaves every shader alone. */
#include "tools/common/variables.h"
#include "tools/doctor/checks.h"
#include "tools/doctor/isolated.h"
#include "tools/doctor/loader.h"
#include "tools/run/manifest.h"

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

static void report_run(Findings *findings, IsolatedResult result)
{
    if (result.status == LOADER_RECORDER_BELOW) {
        findings_add(findings, FINDING_PROBLEM,
                     "under 'spvcache run', %s is below the layer, " CONSEQUENCE, result.last_line);
        findings_fix(findings,
                     "name it in VK_INSTANCE_LAYERS, not in VK_LOADER_LAYERS_ENABLE, and "
                     "its folder in VK_LAYER_PATH; if that is so, install spvcache again");
    } else if (result.status == LOADER_RECORDER_ABOVE) {
        findings_add(findings, FINDING_OK,
                     "under 'spvcache run', %s is above the layer and records originals",
                     result.last_line);
    }
}

/* Where the loader makes no instance or leaves out the layer, the check of the layer says so. */
void doctor_check_fossilize(Findings *findings)
{
    findings->check = "fossilize";
    if (!manifest_finds_fossilize())
        return;
    report_run(findings, isolated_call(findings, try_as_run, NULL));
    IsolatedResult alone = isolated_call(findings, try_with_variable, NULL);
    if (alone.status != LOADER_RECORDER_BELOW)
        return;
    bool is_in_use = strcmp(variables_get("SPVCACHE", ""), "1") == 0;
    findings_add(findings, is_in_use ? FINDING_PROBLEM : FINDING_NOTE,
                 "with SPVCACHE=1 alone, %s is below the layer, " CONSEQUENCE, alone.last_line);
    findings_fix(findings, "start games with 'spvcache run -- %%command%%' in place of SPVCACHE=1");
}
