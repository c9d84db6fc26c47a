#include "tools/transfer/privacy.h"

#include "protocol/wire.h"
#include "tools/common/path.h"
#include "tools/common/variables.h"

#include <ctype.h>
#include <limits.h>
#include <stdio.h>

static bool starts_path(const char *at)
{
    if (isalpha((unsigned char)at[0]) && at[1] == ':')
        at += 2;
    else
        at += strncmp(at, "file://", 7) == 0 ? 7 : strspn(at, "~.");
    return (*at == '/' || *at == '\\') && at[1] != ' ' && at[1] != '\0';
}

ProtocolBytes privacy_strip_folders(ProtocolBytes text, char room[PROTOCOL_MAX_TEXT + 1])
{
    text = wire_short_text(text);
    uint8_t *end = (uint8_t *)room;
    wire_put_bytes(&end, text);
    *end = '\0';
    for (char *at = room; *at; at++) {
        bool starts_word = at == room || strchr(" \t\n\"'`=,([<", at[-1]);
        if (starts_word && starts_path(at)) {
            const char *name = path_name_on_any_system(at);
            memmove(at, name, strlen(name) + 1);
            return protocol_text(room);
        }
    }
    return (ProtocolBytes){room, text.size};
}

static bool has_folder(ProtocolBytes bytes, const char *parent, const char *name)
{
    for (const char *slash = "/\\"; *slash; slash++) {
        char text[2 * NAME_MAX + 3];
        snprintf(text, sizeof text, "%s%c%s%c", parent, *slash, name, *slash);
        if (memmem(bytes.data, bytes.size, text, strlen(text)))
            return true;
    }
    return false;
}

/* Only the last two parts count, since /home may be a link. Wine and mounted disks repeat the name.
 */
bool privacy_names_home(ProtocolBytes bytes)
{
    char home[PATH_MAX];
    snprintf(home, sizeof home, "%s", variables_get("HOME", ""));
    const char *parent = "";
    const char *name = "";
    char *rest = home;
    for (char *part; (part = strtok_r(rest, "/", &rest));) {
        parent = name;
        name = part;
    }
    return *name != '\0' && memmem(bytes.data, bytes.size, name, strlen(name)) &&
           (has_folder(bytes, parent, name) || has_folder(bytes, "users", name) ||
            has_folder(bytes, "media", name));
}
