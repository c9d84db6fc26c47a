#include "tools/transfer/privacy.h"

#include "protocol/wire.h"
#include "tools/common/path.h"

#include <ctype.h>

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
