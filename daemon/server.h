/* The daemon from start to stop. */
#ifndef SPVCACHE_DAEMON_SERVER_H
#define SPVCACHE_DAEMON_SERVER_H

#include "daemon/config.h"

/* Serves until it is told to stop. Returns the program's exit status. */
int server_run(const Config *config);

#endif
