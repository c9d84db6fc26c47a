/* Stands in for games that are recorded, and for a replay that reads them. */
#include "recording/decode.h"
#include "tests/library/library.h"

#include <stdlib.h>
#include <string.h>

const Game portal = {"Portal", 400, ""};

void play_into(RecordingWriter *writer, Play play)
{
    Object device = play.device.id ? play.device : made_device("game", NULL);
    Object layout = made_layout();
    recording_writer_add_object(writer, &device);
    recording_writer_add_object(writer, &layout);
    for (uint32_t i = play.first; i < play.first + play.count; i++) {
        Object code = made_code(i, play.noise_words);
        Object pipeline = made_compute(code.id, layout.id);
        recording_writer_add_object(writer, &code);
        recording_writer_add_object(writer, &pipeline);
        recording_writer_add_use(writer, &(Use){device.id, pipeline.id, .milliseconds = i});
    }
}

RecordingOutcome launch(const Game *game, uint64_t most_bytes, Play play)
{
    RecordingWriter *writer = recording_writer_open(game, most_bytes);
    play_into(writer, play);
    return recording_writer_close(writer);
}

PipelineSource *open_game(const Game *game, RecordingCounts *counts)
{
    Library library = library_read();
    const GameRecording *recording = library_find(&library, game);
    ck_assert_ptr_nonnull(recording);
    PipelineSource *source = library_open(recording, counts);
    library_free(&library);
    return source;
}

static bool is_whole(void *user, ObjectKind kind, ObjectId id)
{
    PipelineSource *source = user;
    Object object;
    if (!source->get(source, id, &object))
        return false;
    if (object.kind != kind || object_id(kind, object.bytes, object.size) != id)
        ck_abort_msg("an object has changed");
    void *copy = memcpy(malloc(object.size), object.bytes, object.size);
    object.bytes = copy;
    DecodeStatus status = decode_dependencies(&object, is_whole, source);
    free(copy);
    return status == DECODE_OK;
}

size_t count_whole(const Game *game)
{
    PipelineSource *source = open_game(game, NULL);
    size_t count = 0;
    for (size_t i = 0; i < source->use_count; i++) {
        Use use = source->use(source, i);
        count += is_whole(source, OBJECT_DEVICE, use.device) &&
                 is_whole(source, OBJECT_PIPELINE, use.pipeline);
    }
    source->close(source);
    return count;
}

const char *file_of(const Game *game, const char *name)
{
    char *folder = library_folder(game);
    const char *path = test_format("%s/%s", folder, name);
    free(folder);
    return path;
}
