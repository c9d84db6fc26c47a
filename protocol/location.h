/*
 * How a client reaches the daemon. settings/settings.h says where the socket is.
 *
 * A client tries that socket, then the system-wide one unless the user has chosen a socket or a
 * cache folder. To start a daemon on demand it runs, in a session of its own, with
 * its own environment and the standard streams redirected,
 *
 *     spvcached --exit-when-idle 600 [--socket PATH] [--cache-dir FOLDER]
 *
 * and retries connect() every few milliseconds. The daemon makes missing folders and takes over a
 * stale socket. It stays in the foreground, and its last line on standard error says why it failed.
 * Many clients may do this at once: each daemon but one exits quickly and harmlessly with
 * PROTOCOL_EXIT_ALREADY_RUNNING. Then keep connecting, and start another if that goes on failing,
 * since the daemon that was there may have been on its way out. The same goes for status 0, of a
 * daemon that somebody has already stopped. Any other status is final.
 * A connection that closes before its first reply may also have met a daemon on its way out.
 */
#ifndef SPVCACHE_PROTOCOL_LOCATION_H
#define SPVCACHE_PROTOCOL_LOCATION_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/un.h>

enum { PROTOCOL_ON_DEMAND_IDLE_SECONDS = 600, PROTOCOL_EXIT_ALREADY_RUNNING = 3 };

/* False if the path is empty or longer than the 107 bytes that an address holds. */
bool protocol_socket_address(const char *path, struct sockaddr_un *address);

/*
 * connect() and bind(), by path. One that is too long for an address is reached through a
 * descriptor of its folder. That needs /proc and a last part of at most PROTOCOL_MAX_SOCKET_NAME
 * bytes, or the error is ENAMETOOLONG.
 */
int protocol_connect(int fd, const char *path);
int protocol_bind(int fd, const char *path);

enum { PROTOCOL_MAX_SOCKET_NAME = 64 };
#define PROTOCOL_LONG_PATH_RULE                                                                    \
    "a socket path over 107 bytes needs /proc, a last part of at most 64 bytes, and folders that " \
    "the system can open"

#endif
