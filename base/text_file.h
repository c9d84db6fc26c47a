/* Text as people's editors save it: UTF-8, or UTF-16 with a byte-order mark. */
#ifndef SPVCACHE_BASE_TEXT_FILE_H
#define SPVCACHE_BASE_TEXT_FILE_H

#include <stddef.h>

/*
 * These give a string in UTF-8 with no byte-order mark, for the caller to free. Else they give NULL
 * with the cause in `fault`, such as "it is not a regular file", and also in errno. Bytes that are
 * not valid UTF-8 stay as they are, since a path may have them.
 */
char *text_file_decode(const char *bytes, size_t size, const char **fault);

/* Opens only a regular file, so it never blocks. EFBIG if that is larger than `most` bytes. */
char *text_file_read(const char *path, size_t most, const char **fault);

#endif
