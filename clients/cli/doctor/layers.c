/* Whether a program that `spvcache run` starts would get the layer. */
#include "clients/cli/common/variables.h"
#include "clients/cli/doctor/doctor.h"
#include "clients/cli/doctor/errand.h"
#include "clients/cli/doctor/loader.h"
#include "clients/cli/run/layered.h"
#include "clients/cli/run/manifest.h"

#include <stdlib.h>

#define REINSTALL "install spvcache again, or run make in its source"
#define INSTALL_32 "install the package spvcache-layer32, or run make layer32 in the source"
#define LOADER_LOG "VK_LOADER_DEBUG=error,layer spvcache run -- vulkaninfo --summary"

static void explain_passing_over(Checkup *checkup, const LayerFiles *files, const char *details)
{
    const char *filter = variables_get("VK_LOADER_LAYERS_DISABLE", NULL);
    checkup_add(checkup, FINDING_PROBLEM, "the loader does not load the layer of %s (%s)",
                files->manifest, details);
    if (filter)
        checkup_fix(checkup, "unset VK_LOADER_LAYERS_DISABLE, which is '%s'", filter);
    else
        checkup_fix(checkup, REINSTALL "; for the loader's own reason, try " LOADER_LOG);
}

static void ask_loader(Checkup *checkup, const LayerFiles *files)
{
    ErrandResult result = errand_run(checkup, loader_try, files->library);
    switch (result.status) {
    case LOADER_LOADED:
        checkup_add(checkup, FINDING_OK, "the loader loads %s", files->library);
        break;
    case LOADER_ABSENT:
        checkup_add(checkup, FINDING_NOTE, "there is no Vulkan loader: %s", result.said);
        checkup_fix(checkup, "to run Vulkan programs here, install one (Debian: libvulkan1)");
        break;
    case LOADER_NO_DRIVER:
        checkup_add(checkup, FINDING_NOTE, "%s is sound, but the loader finds no Vulkan driver",
                    files->library);
        checkup_fix(checkup,
                    "to run Vulkan programs here, install one (Debian: mesa-vulkan-drivers)");
        break;
    case LOADER_UNLOADABLE:
        checkup_add(checkup, FINDING_PROBLEM, "the layer cannot be loaded: %s", result.said);
        checkup_fix(checkup, REINSTALL);
        break;
    case LOADER_PASSED_OVER:
        explain_passing_over(checkup, files, result.said);
        break;
    default:
        checkup_add(checkup, FINDING_PROBLEM, "a trial of the loader with %s failed: %s",
                    files->library, result.said);
        checkup_fix(checkup, "find the layer or driver at fault with " LOADER_LOG);
    }
}

static bool report_fault(Checkup *checkup, const LayerFiles *files, const char *remedy)
{
    if (files->fault) {
        checkup_add(checkup, FINDING_PROBLEM, "%s %s", files->manifest, files->fault);
        checkup_fix(checkup, "%s; if that manifest is left from an old installation, delete it",
                    remedy);
    }
    return files->fault != NULL;
}

static LayerFiles check_native(Checkup *checkup, const char *folders)
{
    checkup->check = "layer";
    if (layered_is_disabled()) {
        checkup_add(checkup, FINDING_PROBLEM, "SPVCACHE_DISABLE is set, which keeps the layer off");
        checkup_fix(checkup, "run: unset SPVCACHE_DISABLE");
    }
    LayerFiles files = layer_files_find(checkup, folders, LAYER_NATIVE_BITS);
    if (!files.manifest) {
        checkup_add(checkup, FINDING_PROBLEM,
                    "there is no manifest of the layer beside this program, nor in %s", folders);
        checkup_fix(checkup, REINSTALL);
    } else if (!report_fault(checkup, &files, REINSTALL)) {
        ask_loader(checkup, &files);
    }
    return files;
}

/* This process cannot load it, so the files must tell. */
static void check_32_bit(Checkup *checkup, const char *folders)
{
    checkup->check = "layer32";
    LayerFiles files = layer_files_find(checkup, folders, 32);
    const char *loader = layer_files_system_library(checkup, "libvulkan.so.1", 32);
    if (report_fault(checkup, &files, INSTALL_32))
        return;
    if (files.manifest) {
        checkup_add(checkup, FINDING_OK, "%s names the 32-bit %s", files.manifest, files.library);
    } else if (loader) {
        checkup_add(checkup, FINDING_PROBLEM,
                    "32-bit programs have a loader, %s, but no layer, and miss the cache", loader);
        checkup_fix(checkup, INSTALL_32);
    } else {
        checkup_add(checkup, FINDING_OK, "not needed, since there is no 32-bit Vulkan loader");
    }
}

LayerFiles doctor_check_layers(Checkup *checkup)
{
    manifest_expose_own();
    const char *folders = checkup_keep(checkup, manifest_search_path());
    LayerFiles native = check_native(checkup, folders);
    if (LAYER_NATIVE_BITS > 32)
        check_32_bit(checkup, folders);
    return native;
}
