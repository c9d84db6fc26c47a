/* Keeps the user's folders out of the names, notes and recordings in an export. */
#ifndef SPVCACHE_TOOLS_TRANSFER_PRIVACY_H
#define SPVCACHE_TOOLS_TRANSFER_PRIVACY_H

#include "protocol/protocol.h"

/*
 * The text without all from the start of its first path to its last slash, since a folder's name
 * can hold spaces. "A/B", "A / B" and web addresses are no paths. The result lies in `room`.
 */
ProtocolBytes privacy_strip_folders(ProtocolBytes text, char room[PROTOCOL_MAX_TEXT + 1]);

/* Whether a path under HOME is among the bytes, in the form of Unix or of Wine. */
bool privacy_names_home(ProtocolBytes bytes);

#endif
