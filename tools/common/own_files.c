#include "tools/common/own_files.h"

#include "base/file.h"
#include "install_layout.h"
#include "settings/settings.h"
#include "tools/common/alloc.h"
#include "tools/common/path.h"

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sendfile.h>
#include <unistd.h>

/* `way` leads from the folder of this program to a data folder; its ".." lead to the prefix. */
static OwnFolders find_at(const char *way)
{
    static const char up[] = "../";
    char program[PATH_MAX];
    if (!realpath("/proc/self/exe", program))
        return (OwnFolders){0};
    char *prefix = dirname(program);
    for (; strncmp(way, up, strlen(up)) == 0; way += strlen(up))
        prefix = dirname(prefix);
    OwnFolders folders = {alloc_format("%s", prefix), path_join(prefix, way)};
    char *manifest = path_join(folders.data, LAYER_FOLDER "/" MANIFEST_NAME);
    if (access(manifest, R_OK) != 0)
        own_files_free(&folders);
    free(manifest);
    return folders;
}

OwnFolders own_files_find(void)
{
    OwnFolders built = find_at("share");
    return built.data ? built : find_at(DATA_FROM_PROGRAMS);
}

void own_files_free(OwnFolders *folders)
{
    free(folders->prefix);
    free(folders->data);
    *folders = (OwnFolders){0};
}

char *own_files_copy_path(const char *name)
{
    Settings settings;
    settings_load(&settings, NULL);
    char *folder = path_canonical(settings.cache_dir);
    char *path = alloc_format("%s/copies/%s", folder, name);
    free(folder);
    return path;
}

/* A copy has its original's size and time. */
static bool is_copy(const struct stat *original, const char *path)
{
    struct stat copy;
    return stat(path, &copy) == 0 && copy.st_size == original->st_size &&
           copy.st_mtim.tv_sec == original->st_mtim.tv_sec &&
           copy.st_mtim.tv_nsec == original->st_mtim.tv_nsec;
}

static int write_copy(int from, const struct stat *original, const char *to)
{
    FileDraft draft;
    int error = file_make_parents(to, 0700);
    if (error != 0 || (error = file_draft_open(&draft, AT_FDCWD, to, 0700, FILE_SYNC)) != 0)
        return error;
    ssize_t sent = 0;
    while ((sent = sendfile(draft.fd, from, NULL, INT_MAX)) > 0)
        continue;
    const struct timespec times[] = {original->st_atim, original->st_mtim};
    return file_draft_close(&draft, sent == 0 && futimens(draft.fd, times) == 0 ? 0 : errno);
}

int own_files_copy(const char *from, const char *to)
{
    int fd = open(from, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return errno;
    struct stat original;
    int error = fstat(fd, &original) == 0 ? 0 : errno;
    if (error == 0 && !is_copy(&original, to))
        error = write_copy(fd, &original, to);
    close(fd);
    return error;
}
