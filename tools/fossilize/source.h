/*
 * Fossilize archives as pipelines to compile. Opening reads only the entries' headers, and an
 * object is converted each time that it is asked for.
 *
 * An id here comes from Fossilize's hash of the entry, and is no hash of the object's bytes: it is
 * the same in every run.
 * Archives have no times, so uses come in the order of the files, with 0 milliseconds.
 */
#ifndef SPVCACHE_TOOLS_FOSSILIZE_SOURCE_H
#define SPVCACHE_TOOLS_FOSSILIZE_SOURCE_H

#include "tools/fossilize/foz.h"
#include "tools/recordings/source.h"

/*
 * The archives go together: an object may be in another file than the pipeline that needs it.
 * Returns NULL if a file cannot be opened or is no archive, after a `problem` for each such file.
 */
PipelineSource *foz_source_open(const char *const *paths, size_t count, FozListener listener);

#endif
