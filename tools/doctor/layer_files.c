/* Reads manifests by the Vulkan loader's rules, and the word size from a library's ELF header. */
#include "tools/doctor/layer_files.h"

#include "tools/common/alloc.h"
#include "tools/common/path.h"
#include "tools/common/variables.h"
#include "tools/run/manifest.h"

#include <cjson/cJSON.h>
#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_MANIFEST_SIZE = 16384 };

/* Zeros follow what was read. */
static void read_start(const char *path, char *bytes, size_t size)
{
    memset(bytes, 0, size);
    int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file >= 0 && read(file, bytes, size - 1) < 0)
        *bytes = '\0';
    if (file >= 0)
        close(file);
}

/* 0 for anything but an ELF file. */
static int bits_of(const char *library)
{
    char start[EI_NIDENT];
    read_start(library, start, sizeof start);
    if (memcmp(start, ELFMAG, SELFMAG) != 0)
        return 0;
    return start[EI_CLASS] == ELFCLASS32 ? 32 : 64;
}

const char *layer_files_system_library(Findings *findings, const char *name, int bits)
{
    static const char *const prefixes[] = {"/usr/local", "/usr"};
    char *chosen = findings_format(findings, "%s", variables_get("LD_LIBRARY_PATH", ""));
    for (const char *folder = NULL; (folder = strsep(&chosen, ":"));) {
        const char *path = findings_format(findings, "%s/%s", folder, name);
        if (bits_of(path) == bits)
            return path;
    }
    static const char *const folders[] = {"lib/*-linux-*", "lib*"};
    const char *found = NULL;
    for (size_t i = 0; i < 4 && !found; i++) {
        glob_t places = path_glob(prefixes[i / 2], folders[i % 2]);
        for (size_t place = 0; place < places.gl_pathc && !found; place++) {
            const char *path = findings_format(findings, "%s/%s", places.gl_pathv[place], name);
            found = bits_of(path) == bits ? path : NULL;
        }
        globfree(&places);
    }
    return found;
}

static const char *locate_library(Findings *findings, const char *manifest, const char *named,
                                  int bits)
{
    if (*named == '/')
        return findings_format(findings, "%s", named);
    if (strchr(named, '/'))
        return findings_keep(
            findings, path_canonical(findings_keep(findings, path_sibling(manifest, named))));
    return layer_files_system_library(findings, named, bits);
}

static const char *text_of(const cJSON *object, const char *key)
{
    return cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(object, key));
}

/* Without a manifest if this one is meant for the other word size. */
static LayerFiles examine_library(Findings *findings, const char *manifest, const cJSON *layer,
                                  int bits)
{
    const char *named = text_of(layer, "library_path");
    const char *arch = text_of(layer, "library_arch");
    LayerFiles files = {manifest, locate_library(findings, manifest, named, bits), NULL};
    int actual = files.library ? bits_of(files.library) : 0;
    int meant = arch ? (int)strtol(arch, NULL, 10) : actual;
    if (meant != bits && (meant != 0 || bits != LAYER_NATIVE_BITS))
        return (LayerFiles){0};
    if (!files.library)
        files.fault = findings_format(findings, "names %s, which is in no library folder", named);
    else if (access(files.library, R_OK) != 0)
        files.fault = findings_format(findings, "names %s: %s", files.library, strerror(errno));
    else if (actual != bits)
        files.fault = findings_format(findings, "names %s, which is not a %d-bit library",
                                      files.library, bits);
    return files;
}

/* Without a manifest if this one is another layer's, or for the other word size. */
static LayerFiles examine(Findings *findings, const char *manifest, int bits)
{
    char text[MAX_MANIFEST_SIZE];
    read_start(manifest, text, sizeof text);
    cJSON *root = cJSON_Parse(text);
    const cJSON *layer = cJSON_GetObjectItemCaseSensitive(root, "layer");
    const char *name = text_of(layer, "name");
    LayerFiles files = {0};
    if (name && text_of(layer, "library_path")) {
        if (strcmp(name, LAYER_NAME) == 0)
            files = examine_library(findings, manifest, layer, bits);
    } else if ((bits == 32) == (strstr(path_name(manifest), "i386") != NULL)) {
        files = (LayerFiles){.manifest = manifest, .fault = "cannot be read as a manifest"};
    }
    cJSON_Delete(root);
    return files;
}

/* A folder may be searched twice, in two spellings. Then its later place counts. */
static void put_first(LayerCopies *copies, LayerFiles files)
{
    size_t old = 0;
    while (old < copies->count && strcmp(copies->files[old].manifest, files.manifest) != 0)
        old++;
    if (old == copies->count)
        copies->files = alloc_room(copies->files, copies->count++, sizeof files);
    memmove(copies->files + 1, copies->files, old * sizeof files);
    copies->files[0] = files;
}

LayerCopies layer_files_find(Findings *findings, const char *folders, int bits)
{
    LayerCopies copies = {0};
    char *rest = findings_format(findings, "%s", folders);
    for (const char *folder = NULL; (folder = strsep(&rest, ":"));) {
        const char *canonical = findings_keep(findings, path_canonical(folder));
        glob_t manifests = path_glob(canonical, "*spvcache*.json");
        for (size_t i = 0; i < manifests.gl_pathc; i++) {
            const char *manifest = findings_format(findings, "%s", manifests.gl_pathv[i]);
            LayerFiles files = examine(findings, manifest, bits);
            if (files.manifest)
                put_first(&copies, files);
        }
        globfree(&manifests);
    }
    findings_keep(findings, (char *)copies.files);
    return copies;
}
