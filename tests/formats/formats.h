/* What earlier releases wrote and said. README.md tells how the archives were made. */
#ifndef SPVCACHE_TESTS_FORMATS_FORMATS_H
#define SPVCACHE_TESTS_FORMATS_FORMATS_H

#include "tests/support/daemon/harness.h"

enum { MAX_EXCHANGES = 64 };

typedef struct Exchange {
    TestBytes frame; /* the whole request */
    ProtocolHeader header;
    ProtocolRequest request; /* if it asks for a module */
    ProtocolBytes module;    /* the request's, or the one behind its ticket */
    Reply reply;
} Exchange;

/* The state in which the cache was left. */
typedef struct Facts {
    uint64_t optimizer_version;
    uint64_t entries;
    uint64_t bytes;
    uint64_t generation; /* 0 if that daemon did not tell */
} Facts;

typedef struct Recording {
    const char *cache; /* a private copy */
    Facts facts;
    Exchange exchanges[MAX_EXCHANGES];
    int count;
    int first_kept; /* the exchange after the clear */
} Recording;

int recording_count(void);
Recording *recording_open(int index);

/* The reply says what the recorded one did, with the code that today's optimizer makes. */
void assert_same_result(const Exchange *exchange, Reply reply, unsigned flags);

TCase *caches_case(void);
TCase *exports_case(void);

#endif
