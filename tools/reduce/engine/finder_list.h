/* Choosing finders by name. */
#ifndef SPVCACHE_TOOLS_REDUCE_ENGINE_FINDER_LIST_H
#define SPVCACHE_TOOLS_REDUCE_ENGINE_FINDER_LIST_H

#include "tools/reduce/common/finder.h"

enum { FINDER_ERROR_SIZE = 200 };

/* NULL once `index` is past the last. */
const Finder *finder_at(size_t index);

/* Sets bit n of `chosen` for finder n. An empty list means all that can run. */
bool finder_list_parse(const char *names, bool in_one_function, uint32_t *chosen,
                       char error[FINDER_ERROR_SIZE]);

#endif
