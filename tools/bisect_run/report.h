/* The end of a search: its files, and the report on standard output. */
#ifndef SPVCACHE_TOOLS_BISECT_RUN_REPORT_H
#define SPVCACHE_TOOLS_BISECT_RUN_REPORT_H

#include "tools/bisect_run/search.h"

/* Copies the shaders' files to `folder` and says what to do next. False if any is missing. */
bool report_guilty_shaders(const Rounds *rounds, const Shaders *guilty, const char *folder,
                           bool json);

/* Says why nothing was found, if so, and ends a report in JSON. */
void report_search_result(const Rounds *rounds, SearchResult result, bool json);

#endif
