/* The daemon's messages: one line each on standard error, which is the journal under systemd. */
#ifndef SPVCACHE_DAEMON_LOG_H
#define SPVCACHE_DAEMON_LOG_H

/* Control characters and bytes outside ASCII are escaped, so the arguments may be anyone's text. */
void log_message(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
