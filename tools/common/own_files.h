/* The files that came with this program, in a build folder or an installed tree. */
#ifndef SPVCACHE_TOOLS_COMMON_OWN_FILES_H
#define SPVCACHE_TOOLS_COMMON_OWN_FILES_H

#define LAYER_NAME "VK_LAYER_SPVCACHE_optimizer"
#define LAYER_FOLDER "vulkan/implicit_layer.d"
#define EXPLICIT_FOLDER "vulkan/explicit_layer.d"
#define MANIFEST_NAME "VkLayer_spvcache.json"

/* Both are NULL if no layer came with this program. */
typedef struct OwnFolders {
    char *prefix;
    char *data; /* it holds LAYER_FOLDER */
} OwnFolders;

OwnFolders own_files_find(void);
void own_files_free(OwnFolders *folders);

/*
 * The path of `name` in the cache folder, where copies of such files are kept for those who need
 * them under another name or cannot see the originals. The caller frees it.
 */
char *own_files_copy_path(const char *name);

/* Makes `to` an executable copy of `from`, unless it is one. Returns 0 or an errno value. */
int own_files_copy(const char *from, const char *to);

#endif
