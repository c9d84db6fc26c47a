#include "replay/database.h"

#include "replay/mesa.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define PARTS_VARIABLE "MESA_DISK_CACHE_DATABASE_NUM_PARTS"

enum {
    ALL_PARTS = 50,
    HEADER_BYTES = 20,
    /* A core writes about a megabyte a second, and the watchdog looks ten times in that. */
    LEAST_PART_BYTES = 16 << 20,
    CORES_PER_SPARE_PART = 4,
};

static uint64_t part_bytes(void)
{
    return mesa_cache_limit(getenv(MESA_LIMIT_VARIABLE), getenv(MESA_OLD_LIMIT_VARIABLE)) /
           ALL_PARTS;
}

/* -1 if there is no such file. */
static off_t size_of(const Database *database, const char *name)
{
    char path[PATH_MAX + 64];
    snprintf(path, sizeof path, "%s/%s", database->folder, name);
    struct stat file;
    return stat(path, &file) == 0 ? file.st_size : -1;
}

static bool holds_entries(const Database *database, unsigned part)
{
    char name[32];
    snprintf(name, sizeof name, "part%u/mesa_cache.db", part);
    return size_of(database, name) > HEADER_BYTES;
}

/* The spare parts are for what other children write while this one is in a long compile. */
static unsigned choose_view(Database *database)
{
    if (database->folder[0] == '\0' || getenv(PARTS_VARIABLE) || part_bytes() < LEAST_PART_BYTES)
        return 0;
    database->used_parts = ALL_PARTS;
    while (database->used_parts > 1 && !holds_entries(database, database->used_parts - 1))
        database->used_parts--;
    unsigned view =
        database->used_parts + 2 + (unsigned)sysconf(_SC_NPROCESSORS_ONLN) / CORES_PER_SPARE_PART;
    return view < ALL_PARTS ? view : 0;
}

/*
 * Mesa 22.3's database is one file, which a view's limit would cut down. And a folder whose name
 * the kernel has escaped would always seem empty.
 */
static bool is_in_parts(const Database *database)
{
    return size_of(database, "index") >= 0 && size_of(database, "mesa_cache.db") < 0;
}

/*
 * Each Mesa driver maps its cache's index, which tells the kind and the folder. All of them take
 * the limit, so it is not lowered beside one of another version that keeps a cache of files.
 */
bool database_find(Database *database)
{
    FILE *maps = fopen("/proc/self/maps", "re");
    char line[PATH_MAX];
    bool has_other_cache = false;
    while (maps && fgets(line, sizeof line, maps)) {
        const char *path = strchr(line, '/');
        const char *name = path ? strstr(path, MESA_DATABASE_FOLDER "/index\n") : NULL;
        if (name)
            snprintf(database->folder, sizeof database->folder, "%.*s" MESA_DATABASE_FOLDER,
                     (int)(name - path), path);
        has_other_cache |= strstr(line, MESA_FILES_FOLDER "/index\n") != NULL;
    }
    if (maps)
        fclose(maps);
    if (has_other_cache || !is_in_parts(database))
        database->folder[0] = '\0';
    return choose_view(database) != 0;
}

void database_set_variables(Database *database)
{
    unsigned view = choose_view(database);
    database->view = view;
    if (view == 0)
        return;
    database->games_limit = getenv(MESA_LIMIT_VARIABLE); /* glibc never frees a value */
    char text[32];
    snprintf(text, sizeof text, "%" PRIu64 "K", part_bytes() * view / 1024);
    setenv(MESA_LIMIT_VARIABLE, text, 1);
    snprintf(text, sizeof text, "%u", view);
    setenv(PARTS_VARIABLE, text, 1);
}

void database_restore_variables(const Database *database)
{
    if (database->view == 0)
        return;
    unsetenv(PARTS_VARIABLE);
    if (database->games_limit)
        setenv(MESA_LIMIT_VARIABLE, database->games_limit, 1);
    else
        unsetenv(MESA_LIMIT_VARIABLE);
}

bool database_needs_wider_view(const Database *database)
{
    return database->view != 0 && holds_entries(database, database->used_parts);
}

bool database_view_is_used_up(const Database *database)
{
    unsigned view = database->view;
    return view != 0 && holds_entries(database, view - 1);
}
