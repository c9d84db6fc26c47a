/* The cache folder: making it private, locking it, and the files in it. */
#ifndef SPVCACHE_STORE_FOLDER_H
#define SPVCACHE_STORE_FOLDER_H

#include "store/errors.h"

#define CACHE_FILE "cache.mdb"
#define NEW_FILE CACHE_FILE ".new"         /* a rebuilt one, until it is complete */
#define DAMAGED_FILE CACHE_FILE ".damaged" /* the last that was set aside */
#define FORMAT1_FILE CACHE_FILE ".format1" /* until it has been migrated */
#define DENIED_FOLDER "denied"

/* Empty files that tell the next daemon what the last was doing when it died. */
#define IN_USE_MARK "in-use"       /* anything: the file must be checked */
#define UNCHECKED_MARK "unchecked" /* using it before that check: now the check comes first */
#define WRITING_MARK "writing"     /* some damage shows only then: it must also be rebuilt */

typedef struct Folder {
    int fd; /* -1 if it is not open */
    bool read_only;
    bool is_shared; /* it is read-only and root's, whose entries it serves to everyone */
} Folder;

/* Makes the folder if need be, and sees to it that no other user can write to it. */
int folder_open_private(const char *path, int *fd);

/* The same, unless it holds a cache that can only be read. Then takes its lock. */
int folder_lock(const char *path, Folder *folder);
void folder_close(Folder *folder);

/* A new descriptor, which does not share the lock; or -1. */
int folder_reopen(int fd);

/* Whether `path` no longer leads to it. */
bool folder_is_gone(const Folder *folder, const char *path);
int folder_compare(int fd, int other, bool *same);

bool folder_has(const Folder *folder, const char *name);
uint64_t folder_file_size(const Folder *folder, const char *name); /* 0 if it is missing */
/* The same, without the vast hole that a write under a damaged page number leaves. */
uint64_t folder_plausible_size(const Folder *folder, const char *name);
void folder_mark(const Folder *folder, const char *name); /* if it can */
int folder_rename(const Folder *folder, const char *from, const char *to);
int folder_remove(const Folder *folder, const char *name); /* also 0 if it was missing */

#endif
