/* A launcher from Flatpak cannot call `spvcache run`, so `run` has to start the launcher. */
#include "tools/flatpak/flatpak.h"

#include "tools/common/own_files.h"
#include "tools/common/path.h"
#include "tools/common/variables.h"
#include "tools/doctor/checks.h"

#include <string.h>
#include <unistd.h>

static const char *const launchers[] = {FLATPAK_STEAM, "com.heroicgameslauncher.hgl",
                                        "net.lutris.Lutris", "com.usebottles.bottles"};

/* The loader may prefer it to the one that `run` brings along, and no upgrade reaches it. */
static void check_own_copy(Findings *findings, const char *sandbox, const char *launcher)
{
    const char *manifest =
        findings_format(findings, "%s/.local/share/" LAYER_FOLDER "/" MANIFEST_NAME, sandbox);
    if (access(manifest, F_OK) != 0)
        return;
    findings_add(findings, FINDING_NOTE,
                 "%s has a copy of the layer of its own, which can hide the current one", launcher);
    findings_fix(findings, "run: rm %s", findings_quote(findings, manifest));
}

void doctor_check_flatpak(Findings *findings)
{
    findings->check = "flatpak";
    for (size_t i = 0; i < sizeof launchers / sizeof *launchers; i++) {
        const char *sandbox = findings_format(findings, "%s" FLATPAK_DATA "%s",
                                              variables_get("HOME", ""), launchers[i]);
        if (!path_is_folder(sandbox))
            continue;
        check_own_copy(findings, sandbox, launchers[i]);
        findings_add(findings, FINDING_NOTE, "games in Flatpak's %s cannot call spvcache",
                     launchers[i]);
        findings_fix(findings, "start it with `spvcache run -- flatpak run %s`%s", launchers[i],
                     strcmp(launchers[i], FLATPAK_STEAM) != 0
                         ? ""
                         : ", and give its games the launch options VK_INSTANCE_LAYERS=" LAYER_NAME
                           " %command%");
    }
}
