/* Flatpak's Steam has its own /usr and home, so it must be given the socket and the layer. */
#include "tools/common/path.h"
#include "tools/common/variables.h"
#include "tools/doctor/checks.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define APP_ID "com.valvesoftware.Steam"

/* What the overrides grant. */
typedef struct Grants {
    const char *socket;
    bool shows_socket;
    bool names_socket;
} Grants;

/* An entry of `filesystems`, without its "!" and its mode. NULL if it cannot hold a socket. */
static const char *granted_folder(Findings *findings, const char *entry)
{
    const char *home = variables_get("HOME", "/");
    if (strncmp(entry, "xdg-run/", strlen("xdg-run/")) == 0)
        return findings_format(findings, "%s%s", variables_get("XDG_RUNTIME_DIR", ""),
                               strchr(entry, '/'));
    if (strcmp(entry, "home") == 0 || strcmp(entry, "host") == 0)
        return home;
    if (*entry == '~')
        return findings_format(findings, "%s%s", home, entry + 1);
    return *entry == '/' ? entry : NULL;
}

static void read_filesystems(Findings *findings, Grants *grants, char *entries)
{
    const char *socket = findings_keep(findings, path_canonical(grants->socket));
    for (char *entry = NULL; (entry = strsep(&entries, ";"));) {
        bool is_withdrawn = *entry == '!';
        entry[strcspn(entry, ":")] = '\0';
        const char *folder = granted_folder(findings, entry + is_withdrawn);
        if (folder && path_is_inside(socket, findings_keep(findings, path_canonical(folder))))
            grants->shows_socket = !is_withdrawn;
    }
}

static void read_override(Findings *findings, Grants *grants, const char *base, const char *name)
{
    FILE *file = fopen(findings_format(findings, "%s/overrides/%s", base, name), "re");
    char *line = NULL;
    for (size_t capacity = 0; file && getline(&line, &capacity, file) > 0;) {
        line[strcspn(line, "\r\n")] = '\0';
        char *value = line;
        const char *key = strsep(&value, "=");
        if (value && strcmp(key, "filesystems") == 0)
            read_filesystems(findings, grants, value);
        else if (value && strcmp(key, "SPVCACHE_SOCKET") == 0)
            grants->names_socket = strcmp(value, grants->socket) == 0;
    }
    free(line);
    if (file)
        fclose(file);
}

static void check_socket(Findings *findings, const char *home, const char *socket)
{
    const char *data =
        variables_get("XDG_DATA_HOME", findings_format(findings, "%s/.local/share", home));
    const char *bases[] = {
        variables_get("FLATPAK_SYSTEM_DIR", "/var/lib/flatpak"),
        variables_get("FLATPAK_USER_DIR", findings_format(findings, "%s/flatpak", data)),
    };
    Grants grants = {.socket = socket};
    for (size_t i = 0; i < sizeof bases / sizeof *bases; i++) {
        read_override(findings, &grants, bases[i], "global");
        read_override(findings, &grants, bases[i], APP_ID);
    }
    if (grants.shows_socket && grants.names_socket) {
        findings_add(findings, FINDING_OK, "Flatpak's Steam is given %s", socket);
        return;
    }
    const char *folder = findings_quote(findings, findings_keep(findings, path_parent(socket)));
    findings_add(findings, FINDING_PROBLEM, "Flatpak's Steam is not given %s", socket);
    findings_fix(findings,
                 "run: flatpak override --user --filesystem=%s:create --env=SPVCACHE_SOCKET=%s "
                 "--env=PRESSURE_VESSEL_FILESYSTEMS_RW=%s " APP_ID,
                 folder, findings_quote(findings, socket), folder);
}

static void check_layer(Findings *findings, const char *sandbox, const LayerFiles *ours)
{
    const char *folder =
        findings_format(findings, "%s/.local/share/vulkan/implicit_layer.d", sandbox);
    LayerCopies copies = layer_files_find(findings, folder, LAYER_NATIVE_BITS);
    const LayerFiles *theirs = copies.files;
    if (copies.count > 0 && !theirs->fault && path_is_inside(theirs->library, sandbox)) {
        findings_add(findings, FINDING_OK, "Flatpak's Steam has the layer in %s", folder);
        return;
    }
    findings_add(findings, FINDING_PROBLEM, "Flatpak's Steam has no copy of the layer");
    if (!ours->manifest || ours->fault) {
        findings_fix(findings, "mend the layer outside it, and then ask again");
        return;
    }
    const char *quoted = findings_quote(findings, folder);
    findings_fix(findings,
                 "run: install -D %s %s/libVkLayer_spvcache.so && "
                 "sed '/library_path/s|: \".*\"|: \"./libVkLayer_spvcache.so\"|' %s "
                 ">%s/VkLayer_spvcache.json",
                 findings_quote(findings, ours->library), quoted,
                 findings_quote(findings, ours->manifest), quoted);
}

void doctor_check_flatpak(Findings *findings, const DaemonFacts *daemon, const LayerFiles *layer)
{
    findings->check = "flatpak";
    const char *home = variables_get("HOME", "/");
    const char *sandbox = findings_keep(
        findings, path_canonical(findings_format(findings, "%s/.var/app/" APP_ID, home)));
    if (!path_is_folder(sandbox))
        return;
    if (daemon->socket)
        check_socket(findings, home, daemon->socket);
    check_layer(findings, sandbox, layer);
    if (!daemon->answered) {
        findings_add(findings, FINDING_NOTE, "games in Flatpak's Steam cannot start the daemon");
        findings_fix(findings, "run: systemctl --user enable --now spvcached.socket");
    }
}
