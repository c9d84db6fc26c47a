/* Whether a program that `spvcache run` starts would get the layer. */
#include "tools/common/variables.h"
#include "tools/doctor/checks.h"
#include "tools/doctor/isolated.h"
#include "tools/doctor/layer_files.h"
#include "tools/doctor/loader.h"
#include "tools/run/environment.h"
#include "tools/run/manifest.h"

#include <stdlib.h>

#define REINSTALL "install spvcache again, or run make in its source"
#define INSTALL_32 "install the package spvcache-layer32, or run make layer32 in the source"
#define LOADER_LOG "VK_LOADER_DEBUG=error,layer spvcache run -- vulkaninfo --summary"

static void explain_passing_over(Findings *findings, const LayerFiles *files, const char *details)
{
    const char *filter = variables_get("VK_LOADER_LAYERS_DISABLE", NULL);
    findings_add(findings, FINDING_PROBLEM, "the loader does not load the layer of %s (%s)",
                 files->manifest, details);
    if (filter)
        findings_fix(findings, "unset VK_LOADER_LAYERS_DISABLE, which is '%s'", filter);
    else
        findings_fix(findings, REINSTALL "; for the loader's own reason, try " LOADER_LOG);
}

static void report_trial(Findings *findings, const LayerFiles *files, IsolatedResult result)
{
    switch (result.status) {
    case LOADER_LOADED:
        findings_add(findings, FINDING_OK, "the loader loads %s", files->library);
        break;
    case LOADER_ABSENT:
        findings_add(findings, FINDING_NOTE, "there is no Vulkan loader: %s", result.last_line);
        findings_fix(findings, "to run Vulkan programs here, install one (Debian: libvulkan1)");
        break;
    case LOADER_NO_DRIVER:
        findings_add(findings, FINDING_NOTE, "%s is sound, but the loader finds no Vulkan driver",
                     files->library);
        findings_fix(findings,
                     "to run Vulkan programs here, install one (Debian: mesa-vulkan-drivers)");
        break;
    case LOADER_UNLOADABLE:
        findings_add(findings, FINDING_PROBLEM, "the layer cannot be loaded: %s", result.last_line);
        findings_fix(findings, REINSTALL);
        break;
    case LOADER_PASSED_OVER:
        explain_passing_over(findings, files, result.last_line);
        break;
    default:
        findings_add(findings, FINDING_PROBLEM, "a trial of the loader with %s failed: %s",
                     files->library, result.last_line);
        findings_fix(findings, "find the layer or driver at fault with " LOADER_LOG);
    }
}

/*
 * Loaders differ in which of several copies they take, so each sound one is tried until one is
 * loaded. Returns that one, or else the first that was tried, or NULL.
 */
static const LayerFiles *ask_loader(Findings *findings, LayerCopies copies, IsolatedResult *verdict)
{
    const LayerFiles *chosen = NULL;
    for (size_t i = 0; i < copies.count; i++) {
        if (copies.files[i].fault)
            continue;
        IsolatedResult result = isolated_call(findings, loader_try, copies.files[i].library);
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
static void report_faults(Findings *findings, LayerCopies copies, size_t in_the_way,
                          const char *remedy)
{
    for (size_t i = 0; i < copies.count; i++) {
        const LayerFiles *files = &copies.files[i];
        if (!files->fault)
            continue;
        findings_add(findings, i < in_the_way ? FINDING_PROBLEM : FINDING_NOTE, "%s %s%s",
                     files->manifest, files->fault,
                     i < in_the_way ? "" : "; some loaders may take this copy");
        findings_fix(findings, "%s; if that manifest is left from an old installation, delete it",
                     remedy);
    }
}

static void check_native(Findings *findings, const char *folders)
{
    findings->check = "layer";
    if (environment_disables_layer()) {
        findings_add(findings, FINDING_PROBLEM,
                     "SPVCACHE_DISABLE is set, which keeps the layer off");
        findings_fix(findings, "run: unset SPVCACHE_DISABLE");
    }
    LayerCopies copies = layer_files_find(findings, folders, LAYER_NATIVE_BITS);
    if (copies.count == 0) {
        findings_add(findings, FINDING_PROBLEM,
                     "there is no manifest of the layer beside this program, nor in %s", folders);
        findings_fix(findings, REINSTALL);
        return;
    }
    IsolatedResult verdict = {.status = LOADER_PASSED_OVER};
    const LayerFiles *chosen = ask_loader(findings, copies, &verdict);
    size_t in_the_way = verdict.status == LOADER_PASSED_OVER ? copies.count : 1;
    report_faults(findings, copies, verdict.status == LOADER_LOADED ? 0 : in_the_way, REINSTALL);
    if (chosen)
        report_trial(findings, chosen, verdict);
}

/* This process cannot load it, so the files must tell. */
static void check_32_bit(Findings *findings, const char *folders)
{
    findings->check = "layer32";
    LayerCopies copies = layer_files_find(findings, folders, 32);
    const char *loader = layer_files_system_library(findings, "libvulkan.so.1", 32);
    report_faults(findings, copies, 1, INSTALL_32);
    if (copies.count > 0) {
        if (!copies.files->fault)
            findings_add(findings, FINDING_OK, "%s names the 32-bit %s", copies.files->manifest,
                         copies.files->library);
    } else if (loader) {
        findings_add(findings, FINDING_PROBLEM,
                     "32-bit programs have a loader, %s, but no layer, and miss the cache", loader);
        findings_fix(findings, INSTALL_32);
    } else {
        findings_add(findings, FINDING_OK, "not needed, since there is no 32-bit Vulkan loader");
    }
}

void doctor_check_layers(Findings *findings)
{
    manifest_expose_own();
    const char *folders = findings_keep(findings, manifest_search_path());
    check_native(findings, folders);
    if (LAYER_NATIVE_BITS > 32)
        check_32_bit(findings, folders);
}
