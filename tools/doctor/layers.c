/* Whether a program that `spvcache run` starts would get the layer. */
#include "tools/common/variables.h"
#include "tools/doctor/doctor.h"
#include "tools/doctor/errand.h"
#include "tools/doctor/loader.h"
#include "tools/run/layered.h"
#include "tools/run/manifest.h"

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

static void report_trial(Checkup *checkup, const LayerFiles *files, ErrandResult result)
{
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

/*
 * Loaders differ in which of several copies they take, so each sound one is tried until one is
 * loaded. Returns that one, or else the first that was tried, or NULL.
 */
static const LayerFiles *ask_loader(Checkup *checkup, LayerCopies copies, ErrandResult *verdict)
{
    const LayerFiles *chosen = NULL;
    for (size_t i = 0; i < copies.count; i++) {
        if (copies.files[i].fault)
            continue;
        ErrandResult result = errand_run(checkup, loader_try, copies.files[i].library);
        if (!chosen || result.status == LOADER_LOADED) {
            chosen = &copies.files[i];
            *verdict = result;
        }
        if (result.status != LOADER_PASSED_OVER && result.status != LOADER_UNLOADABLE)
            break;
    }
    return chosen;
}

/* Only the first `in_the_way` copies can keep the layer from loading. */
static void report_faults(Checkup *checkup, LayerCopies copies, size_t in_the_way,
                          const char *remedy)
{
    for (size_t i = 0; i < copies.count; i++) {
        const LayerFiles *files = &copies.files[i];
        if (!files->fault)
            continue;
        checkup_add(checkup, i < in_the_way ? FINDING_PROBLEM : FINDING_NOTE, "%s %s%s",
                    files->manifest, files->fault,
                    i < in_the_way ? "" : "; some loaders may take this copy");
        checkup_fix(checkup, "%s; if that manifest is left from an old installation, delete it",
                    remedy);
    }
}

static LayerFiles check_native(Checkup *checkup, const char *folders)
{
    checkup->check = "layer";
    if (layered_is_disabled()) {
        checkup_add(checkup, FINDING_PROBLEM, "SPVCACHE_DISABLE is set, which keeps the layer off");
        checkup_fix(checkup, "run: unset SPVCACHE_DISABLE");
    }
    LayerCopies copies = layer_files_find(checkup, folders, LAYER_NATIVE_BITS);
    if (copies.count == 0) {
        checkup_add(checkup, FINDING_PROBLEM,
                    "there is no manifest of the layer beside this program, nor in %s", folders);
        checkup_fix(checkup, REINSTALL);
        return (LayerFiles){0};
    }
    ErrandResult verdict = {.status = LOADER_PASSED_OVER};
    const LayerFiles *chosen = ask_loader(checkup, copies, &verdict);
    size_t in_the_way = verdict.status == LOADER_PASSED_OVER ? copies.count : 1;
    report_faults(checkup, copies, verdict.status == LOADER_LOADED ? 0 : in_the_way, REINSTALL);
    if (!chosen)
        return copies.files[0];
    report_trial(checkup, chosen, verdict);
    return *chosen;
}

/* This process cannot load it, so the files must tell. */
static void check_32_bit(Checkup *checkup, const char *folders)
{
    checkup->check = "layer32";
    LayerCopies copies = layer_files_find(checkup, folders, 32);
    const char *loader = layer_files_system_library(checkup, "libvulkan.so.1", 32);
    report_faults(checkup, copies, 1, INSTALL_32);
    if (copies.count > 0) {
        if (!copies.files->fault)
            checkup_add(checkup, FINDING_OK, "%s names the 32-bit %s", copies.files->manifest,
                        copies.files->library);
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
