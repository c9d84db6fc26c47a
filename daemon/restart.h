/* Replaces a daemon that a damaged cache file has brought down. */
#ifndef SPVCACHE_DAEMON_RESTART_H
#define SPVCACHE_DAEMON_RESTART_H

/* From now on the process runs itself again after such a fault. Call it before the store opens. */
void restart_prepare(char **argv);

/* From now on it exits instead: it is stopping, or systemd will start the next. */
void restart_cancel(void);

#endif
