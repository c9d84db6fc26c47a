/*
 * Mesa's database, the default cache of version 25.0, has 50 parts and fills them in order. A miss
 * opens and locks them all, which takes as long as compiling a small shader. So the driver is shown
 * only a *view*: the parts that hold something and a few more, each of its usual size. It then
 * finds and writes just what it would have, as long as the view is not full.
 */
#ifndef SPVCACHE_REPLAY_DATABASE_H
#define SPVCACHE_REPLAY_DATABASE_H

#include <limits.h>
#include <stdatomic.h>
#include <stdbool.h>

/* Starts zeroed. */
typedef struct Database {
    char folder[PATH_MAX]; /* "" unless one is found that can have a view */
    unsigned used_parts;   /* when the view was chosen */
    atomic_uint view;      /* the number of its parts; 0 while the driver sees them all */
    const char *games_limit;
} Database;

/* After a driver has started. True if it has a database of which a view would be less than all. */
bool database_find(Database *database);

/* Around the creation of an instance and its device. The first chooses the view, if any. */
void database_set_variables(Database *database);
void database_restore_variables(const Database *database);

/* The driver has begun on the view's spare parts, and should be started again. */
bool database_needs_wider_view(const Database *database);

/* It has begun on the last, and would drop entries once that is full. Any thread may ask. */
bool database_view_is_used_up(const Database *database);

#endif
