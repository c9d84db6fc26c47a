/* Encodes an archive's objects again with their true ids, as the layer would have given them. */
#include "bench/precompile/precompile.h"
#include "bench/support/bench.h"
#include "recording/decode.h"
#include "recording/encode.h"
#include "tools/common/alloc.h"
#include "tools/common/index.h"
#include "tools/fossilize/source.h"
#include "tools/recordings/writer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct Copied {
    ObjectId id;
    ObjectFacts facts;
} Copied;

typedef struct Copier {
    PipelineSource *source;
    RecordingWriter *writer;
    Index places; /* in `copied`, by the archive's id */
    Copied *copied;
} Copier;

typedef struct Job {
    const char *archive;
    Game game;
    uint64_t bytes;
} Job;

static Copied copy_object(Copier *copier, ObjectId id);

/* The handle is the archive's id. */
static bool resolve(void *user, ObjectKind kind, ObjectId id, bool as_code, Resolved *out)
{
    (void)as_code;
    *out = (Resolved){.kind = kind, .facts = copy_object(user, id).facts, .handle = id};
    return true;
}

static ObjectId true_id(void *user, ObjectKind kind, uint64_t handle, ObjectFacts *facts)
{
    (void)kind;
    Copied copied = copy_object(user, handle);
    *facts = copied.facts;
    return copied.id;
}

static Copied write_object(Copier *copier, Object object)
{
    if (object.kind == OBJECT_CODE || object.kind == OBJECT_DEVICE) {
        object.id = object_id(object.kind, object.bytes, object.size);
        recording_writer_add_object(copier->writer, &object);
        return (Copied){.id = object.id};
    }
    void *bytes = memcpy(alloc_array(object.size, 1), object.bytes, object.size);
    object.bytes = bytes;
    Decoded decoded;
    Encoded encoded;
    if (decode_object(&decoded, &object, &(DecodeCallbacks){copier, resolve, NULL}) != DECODE_OK ||
        encode_object(&encoded, decoded.info, &(EncodeCallbacks){copier, .handle = true_id}) !=
            ENCODE_OK)
        bench_fail("an archive has an object that is not valid");
    recording_writer_add_object(copier->writer, &encoded.object);
    Copied copied = {encoded.object.id, encoded.facts};
    encoded_free(&encoded);
    decoded_free(&decoded);
    free(bytes);
    return copied;
}

static Copied copy_object(Copier *copier, ObjectId id)
{
    uint64_t place = 0;
    Object object;
    if (index_find(&copier->places, id, &place))
        return copier->copied[place];
    if (!copier->source->get(copier->source, id, &object))
        bench_fail("an archive lacks an object");
    Copied copied = write_object(copier, object);
    place = copier->places.count;
    copier->copied = alloc_room(copier->copied, place, sizeof copied);
    copier->copied[place] = copied;
    index_add(&copier->places, id, place);
    return copied;
}

static void fail_for_problem(void *context, const char *path, const FozProblem *problem)
{
    (void)context;
    bench_fail("%s: %s", path, problem->message);
}

static void fail_for_structure(void *context, const char *structure)
{
    (void)context;
    bench_fail("an archive has the unknown %s", structure);
}

/* The process ends after this, so nothing is freed. */
static void record(void *data)
{
    Job *job = data;
    FozListener listener = {fail_for_problem, fail_for_structure, NULL};
    static Copier copier;
    copier.source = foz_source_open(&job->archive, 1, listener);
    copier.writer = recording_writer_open(&job->game, (uint64_t)1 << 40);
    for (size_t i = 0; i < copier.source->use_count; i++) {
        Use use = copier.source->use(copier.source, i);
        use.device = copy_object(&copier, use.device).id;
        use.pipeline = copy_object(&copier, use.pipeline).id;
        use.milliseconds = (uint32_t)(i * 7);
        recording_writer_add_use(copier.writer, &use);
    }
    int error = recording_writer_close(copier.writer).error;
    if (error != 0)
        bench_fail("cannot write a recording: %s", strerror(error));
    Library library = library_read();
    job->bytes = library_status(library_find(&library, &job->game)).bytes;
    library_free(&library);
}

/* In a child, since the peak memory of this process would count as that of its commands. */
uint64_t record_archive(const char *archive, const char *game)
{
    Job job = {.archive = archive};
    snprintf(job.game.name, sizeof job.game.name, "%s", game);
    if (!bench_in_child(record, &job, sizeof job))
        bench_fail("cannot record %s", archive);
    return job.bytes;
}
