/* Choosing finders by name. */
#ifndef SPVCACHE_TOOLS_REDUCE_FINDER_LIST_H
#define SPVCACHE_TOOLS_REDUCE_FINDER_LIST_H

#include "tools/reduce/finder.h"
#include "tools/reduce/reduce.h"

/* Sets bit n of `chosen` for finder n. An empty list means all that can run. */
bool finder_list_parse(const char *names, bool in_one_function, uint32_t *chosen,
                       char error[REDUCE_REASON_SIZE]);

#endif
