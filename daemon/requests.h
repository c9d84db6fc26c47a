/* The way of a request for a module: the store, else a job, then the store and the reply. */
#ifndef SPVCACHE_DAEMON_REQUESTS_H
#define SPVCACHE_DAEMON_REQUESTS_H

#include "daemon/pool.h"

/* False, with nothing done, if the request needs a job and its pool is full. */
bool requests_handle(Connection *connection, const Frame *frame);

StoreTicket requests_finish_job(Server *server, Job *job, JobEnd end, const ProtocolResult *result);
/* Stores a mark, so that the crash still counts if this job never ends. */
void requests_note_crash(Server *server, const Job *job);

#endif
