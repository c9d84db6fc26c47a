#ifndef SPVCACHE_TESTS_EMBED_EMBED_H
#define SPVCACHE_TESTS_EMBED_EMBED_H

#include "clients/embed/spvcache_opt.h"
#include "tests/support/support.h"

/* What `spvcache opt` makes of a file with these options. */
TestBytes command_output(const char *path, const char *options);

TCase *arguments_case(void);
TCase *calls_case(void);
TCase *linking_case(void);

#endif
