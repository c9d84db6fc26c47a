/* Launches as a player reads them, and as JSON. */
#ifndef SPVCACHE_TOOLS_LAUNCHES_REPORT_H
#define SPVCACHE_TOOLS_LAUNCHES_REPORT_H

#include "tools/common/json.h"
#include "tools/launches/record.h"

/* A few lines, each after the prefix. */
void launch_report_print(FILE *stream, const char *prefix, const LaunchCounts *counts);

/* The name, with the Steam id if there is one. */
void launch_report_print_game(FILE *stream, const Game *game);

/* A table on standard output. The caller adds its own columns to each line, and ends it. */
#define LAUNCH_REPORT_HEADING "pipelines  driver had  compiled  in driver    waiting"
void launch_report_print_columns(const LaunchCounts *counts);

/* The counters before this one are about pipelines and time, and the rest about requests. */
#define LAUNCH_REPORT_PIPELINE_COUNTERS TALLY_SHADERS

void launch_report_add_pipelines(JsonLine *line, const LaunchCounts *counts);
void launch_report_add_all(JsonLine *line, const LaunchCounts *counts);
void launch_report_add_game(JsonLine *line, const Game *game);

#endif
