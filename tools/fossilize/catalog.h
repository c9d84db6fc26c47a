/* Where each object of some archives lies, and which application made which pipeline. */
#ifndef SPVCACHE_TOOLS_FOSSILIZE_CATALOG_H
#define SPVCACHE_TOOLS_FOSSILIZE_CATALOG_H

#include "recording/object.h"
#include "tools/common/index.h"
#include "tools/fossilize/foz.h"

typedef struct FozFile {
    char *path;
    uint64_t start; /* of its bytes, if all the files were one */
} FozFile;

typedef struct FozCatalog {
    FozListener listener;
    FozFile *files;
    size_t file_count;
    Index places;
    Use *uses;
    size_t use_count;
    /* One file is open at a time, since there may be more of them than descriptors. */
    const FozFile *open_file;
    int fd;
} FozCatalog;

typedef struct FozPlace {
    const FozFile *file;
    uint64_t offset;
    ObjectKind kind;
} FozPlace;

/* The device's id if no archive names an application. It has no place. */
enum { FOZ_UNNAMED_DEVICE = 1 };

ObjectKind foz_kind_of(uint64_t tag); /* of a FozTag; 0 for a link */
ObjectId foz_object_id(ObjectKind kind, uint64_t hash);

/* As foz_source_open. The catalog must be freed in either case. */
bool foz_catalog_read(FozCatalog *catalog, const char *const *paths, size_t count,
                      FozListener listener);
void foz_catalog_free(FozCatalog *catalog);

bool foz_catalog_find(const FozCatalog *catalog, ObjectId id, FozPlace *place);

/* A descriptor that lasts until another file is opened, or -1 with errno. */
int foz_catalog_open(FozCatalog *catalog, const FozFile *file);

void foz_catalog_report(const FozCatalog *catalog, const FozFile *file, const FozProblem *problem);

#endif
