#include "recording/environment.h"

#include <errno.h>
#include <limits.h>
#include <link.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Where Steam's container shows the host's system folders. */
#define HOST_ROOT "/run/host"

const char *const environment_search_paths[] = {"VK_DRIVER_FILES",
                                                "VK_ICD_FILENAMES",
                                                "VK_ADD_DRIVER_FILES",
                                                "LD_LIBRARY_PATH",
                                                "XDG_DATA_DIRS",
                                                "XDG_CONFIG_DIRS",
                                                NULL};

/* These tables hold the starts of entries, so a whole name ends in "=". */
// clang-format off
static const char *const paths[] = {
    "HOME=", "XDG_CACHE_HOME=", "XDG_CONFIG_HOME=", "XDG_DATA_HOME=", "DRIRC_CONFIGDIR=",
    "MESA_SHADER_CACHE_DIR=", "MESA_GLSL_CACHE_DIR=", "RADV_FORCE_VRS_CONFIG_FILE=",
    "MESA_DISK_CACHE_READ_ONLY_FOZ_DBS_DYNAMIC_LIST=", "__GL_SHADER_DISK_CACHE_PATH=",
    "AMD_VK_PIPELINE_CACHE_PATH=", NULL};

static const char *const settings[] = {
    /* The choice of a driver and a GPU. */
    "VK_LOADER_DRIVERS_", "DRI_PRIME=", "LD_PRELOAD=", "AMDGPU_GPU_ID=", "NOUVEAU_",
    /* Mesa. */
    "MESA_", "NIR_", "RADV_", "ACO_", "AMD_", "NVK_", "NAK_", "NV50_", "ANV_", "INTEL_", "LVP_",
    "LP_", "GALLIVM_", "GALLIUM_", "TU_", "IR3_", "PAN_", "PANVK_", "HK_", "AGX_", "ASAHI_", "V3D",
    "VN_", "VK_ENABLE_PIPELINE_CACHE=",
    /* Each option of driconf is also a variable. */
    "radv_", "nvk_", "anv_", "hasvk_", "intel_", "tu_", "hk_", "pan_", "venus_", "vk_",
    "limit_trig_input_range=", "no_16bit=", "fp64_workaround_enabled=", "shader_spilling_rate=",
    "force_indirect_descriptors=", "force_vk_vendor=", "fake_sparse=",
    "compression_control_enabled=", "custom_border_colors_without_format=",
    /* NVIDIA. */
    "__GL_", "__NV_",
    /* They say where our layer keeps its identifiers. */
    "SPVCACHE_DIR=", "SPVCACHE_CONFIG=", NULL};

/* Other programs use some of those prefixes, and a replay should not overwrite a game's logs. */
static const char *const refused_words[] = {
    "KEY", "TOKEN", "SECRET", "PASSW", "LICENSE", "AUTH", "LOG_FILE", "DUMP", "TRACE", NULL};
// clang-format on

static const char *const driver_libraries[] = {"libvulkan_", "libGLX_nvidia", "amdvlk", NULL};

typedef struct Capture {
    char *bytes;
    size_t size;
    size_t entry; /* where the unfinished one starts */
    bool overflows;
    bool in_container;
    char folder[PATH_MAX]; /* the current one */
    char path[PATH_MAX];
} Capture;

typedef struct FileState {
    char text[64];
} FileState;

static bool starts_with_any(const char *text, const char *const *starts)
{
    while (*starts && strncmp(text, *starts, strlen(*starts)) != 0)
        starts++;
    return *starts != NULL;
}

static bool has_name(const char *entry, const char *name)
{
    return strncmp(entry, name, strlen(name)) == 0 && entry[strlen(name)] == '=';
}

bool environment_is_search_path(const char *entry)
{
    const char *const *name = environment_search_paths;
    while (*name && !has_name(entry, *name))
        name++;
    return *name != NULL;
}

bool environment_keeps(const char *entry)
{
    const char *equals = strchr(entry, '=');
    if (!equals || !starts_with_any(entry, settings))
        return starts_with_any(entry, paths) || environment_is_search_path(entry);
    for (const char *const *word = refused_words; *word; word++)
        if (memmem(entry, (size_t)(equals - entry), *word, strlen(*word)))
            return false;
    return true;
}

__attribute__((format(printf, 2, 3))) static void append(Capture *capture, const char *format, ...)
{
    enum { KEPT_FOR_LOST = 256 };
    size_t end = ENVIRONMENT_MAX_SIZE - KEPT_FOR_LOST;
    size_t room = capture->size < end ? end - capture->size : 0;
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(capture->bytes + capture->size, room, format, arguments);
    va_end(arguments);
    if (length < 0 || (size_t)length >= room)
        capture->overflows = true;
    else
        capture->size += (size_t)length;
}

/* Returns false, and takes the entry back, if it did not fit. */
static bool end_entry(Capture *capture)
{
    bool fits = !capture->overflows;
    capture->size = capture->entry = fits ? capture->size + 1 : capture->entry;
    capture->overflows = false;
    return fits;
}

static void add(Capture *capture, const char *name, const char *value)
{
    append(capture, "%s=%s", name, value);
    end_entry(capture);
}

static const char *on_host(const Capture *capture, const char *path)
{
    bool is_moved = capture->in_container && strncmp(path, HOST_ROOT "/", sizeof HOST_ROOT) == 0;
    return is_moved ? path + strlen(HOST_ROOT) : path;
}

/* The dynamic linker expands a leading $. */
static void append_path(Capture *capture, const char *path, size_t length)
{
    if (length > 0 && *path != '/' && *path != '$')
        append(capture, "%s/", capture->folder);
    const char *start = on_host(capture, path);
    append(capture, "%.*s", (int)(path + length - start), start);
}

static void append_list(Capture *capture, const char *list)
{
    size_t start = capture->size;
    for (size_t length = 0; *list != '\0'; list += length + (list[length] == ':')) {
        length = strcspn(list, ":");
        if (length > 0 && capture->size > start)
            append(capture, ":");
        append_path(capture, list, length);
    }
}

/* Mesa's DRM shim stands in for a GPU. Anything else that is preloaded is an overlay or a hook. */
static bool add_shims(Capture *capture, const char *list)
{
    const char *before = "LD_PRELOAD=";
    for (size_t length = 0; *list != '\0'; list += length + (list[length] != '\0')) {
        length = strcspn(list, ": ");
        if (!memmem(list, length, "drm_shim.so", strlen("drm_shim.so")))
            continue;
        append(capture, "%s", before);
        before = ":";
        if (memchr(list, '/', length))
            append_path(capture, list, length);
        else
            append(capture, "%.*s", (int)length, list);
    }
    return *before != ':' || end_entry(capture);
}

static bool add_variable(Capture *capture, const char *entry)
{
    const char *value = strchr(entry, '=') + 1;
    if (has_name(entry, "LD_PRELOAD"))
        return add_shims(capture, value);
    append(capture, "%.*s", (int)(value - entry), entry);
    if (environment_is_search_path(entry))
        append_list(capture, value);
    else if (starts_with_any(entry, paths))
        append_path(capture, value, strlen(value));
    else
        append(capture, "%s", value);
    return end_entry(capture);
}

/* The entry that stands for this one on the host, or NULL. */
static const char *host_variable(const Capture *capture, const char *entry)
{
    size_t prefix = strlen(ENVIRONMENT_HOST_PREFIX);
    if (!capture->in_container)
        return entry;
    if (strncmp(entry, ENVIRONMENT_HOST_PREFIX, prefix) == 0 &&
        environment_is_search_path(entry + prefix))
        return entry + prefix;
    return environment_is_search_path(entry) ? NULL : entry;
}

static void add_variables(Capture *capture)
{
    const char *lost = NULL;
    for (char **each = environ; each && *each; each++) {
        const char *entry = host_variable(capture, *each);
        if (entry && environment_keeps(entry) && !add_variable(capture, entry))
            lost = entry;
    }
    if (lost) {
        char *end = capture->bytes + capture->size;
        sprintf(end, FACT_LOST "=%.200s", lost);
        char *name = end + sizeof FACT_LOST;
        name[strcspn(name, "=")] = '\0';
        capture->size += strlen(end) + 1;
    }
}

static FileState file_state(const char *path)
{
    struct stat file;
    FileState state = {"none"};
    if (stat(path, &file) == 0)
        snprintf(state.text, sizeof state.text, "%lld,%lld.%ld", (long long)file.st_size,
                 (long long)file.st_mtim.tv_sec, file.st_mtim.tv_nsec);
    return state;
}

static void add_file(Capture *capture, const char *path)
{
    append(capture, FACT_FILE "=%s %s", file_state(path).text, on_host(capture, path));
    end_entry(capture);
}

static int add_if_driver(struct dl_phdr_info *library, size_t size, void *context)
{
    (void)size;
    Capture *capture = context;
    if (starts_with_any(basename(library->dlpi_name), driver_libraries) &&
        realpath(library->dlpi_name, capture->path))
        add_file(capture, capture->path);
    return 0;
}

static void add_rules(Capture *capture)
{
    const char *home = getenv("HOME");
    const char *rules = getenv("DRIRC_CONFIGDIR");
    snprintf(capture->path, sizeof capture->path, "%s/.drirc", home ? home : "");
    add_file(capture, capture->path);
    add_file(capture, "/etc/drirc");
    add_file(capture, rules ? rules : "/usr/share/drirc.d");
}

/* As Mesa finds it. Wine puts a Windows path in argv[0], and some programs add their arguments. */
static const char *program_name(const char *executable)
{
    const char *called = program_invocation_name;
    if (*executable != '\0' && strncmp(called, executable, strlen(executable)) == 0)
        return basename(executable);
    const char *separator = strrchr(called, strchr(called, '/') ? '/' : '\\');
    return separator ? separator + 1 : called;
}

static void add_program(Capture *capture)
{
    ssize_t length = readlink("/proc/self/exe", capture->path, sizeof capture->path - 1);
    capture->path[length > 0 ? length : 0] = '\0';
    add(capture, FACT_NAME, program_name(capture->path));
    add(capture, FACT_IMAGE, basename(capture->path));
    add(capture, FACT_BITS, sizeof(void *) == 4 ? "32" : "64");
}

static void add_gpu(Capture *capture, const VkPhysicalDeviceProperties *gpu)
{
    append(capture, FACT_GPU "=%x:%x", gpu->vendorID, gpu->deviceID);
    end_entry(capture);
    add(capture, FACT_GPU_NAME, gpu->deviceName);
    size_t before = capture->size;
    dl_iterate_phdr(add_if_driver, capture);
    /* Without the driver's file, a new UUID could not be told from an upgrade. */
    if (capture->size == before)
        return;
    append(capture, FACT_UUID "=");
    for (size_t i = 0; i < VK_UUID_SIZE; i++)
        append(capture, "%02x", gpu->pipelineCacheUUID[i]);
    end_entry(capture);
}

size_t environment_capture(const VkPhysicalDeviceProperties *gpu, char bytes[ENVIRONMENT_MAX_SIZE])
{
    Capture capture = {.in_container = access(STEAM_CONTAINER_MARK, F_OK) == 0};
    capture.bytes = bytes;
    if (!getcwd(capture.folder, sizeof capture.folder))
        strcpy(capture.folder, ".");
    add_program(&capture);
    if (gpu) {
        add_gpu(&capture, gpu);
        add_rules(&capture);
    }
    add_variables(&capture);
    return capture.size;
}

const char *environment_next(BorrowedBytes environment, const char *entry)
{
    const char *start = environment.data;
    size_t at = entry ? (size_t)(entry - start) + strlen(entry) + 1 : 0;
    bool is_whole = at < environment.size && memchr(start + at, '\0', environment.size - at);
    return is_whole ? start + at : NULL;
}

const char *environment_get(BorrowedBytes environment, const char *name)
{
    for (const char *entry = NULL; (entry = environment_next(environment, entry));)
        if (has_name(entry, name))
            return entry + strlen(name) + 1;
    return NULL;
}

bool environment_file_is_unchanged(const char *fact)
{
    const char *space = strchr(fact, ' ');
    FileState now = file_state(space ? space + 1 : "");
    return space == fact + strlen(now.text) && strncmp(fact, now.text, strlen(now.text)) == 0;
}
