/* The files go through the importer's check, which also leaves out what several of them have. */
#include "tools/transfer/export_pipelines.h"

#include "tools/common/text.h"
#include "tools/recordings/check.h"
#include "tools/recordings/scan.h"
#include "tools/transfer/privacy.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct GameExport {
    TransferWriter *writer;
    const Game *game;
} GameExport;

static void write_block(void *context, const Block *block)
{
    const GameExport *run = context;
    writer_add_pipelines(run->writer, run->game->steam_id, protocol_text(run->game->name),
                         (ProtocolBytes){block->bytes, block_size(block)});
}

static const char *add_file(const GameExport *run, Checker *checker, const RecordingFile *file)
{
    if (file->fd < 0)
        return strerror(file->error);
    BlockScan scan = scan_begin(file->fd, 0, SCAN_CONTENT);
    for (Block block; scan_next(&scan, &block);)
        if (run->writer->error == 0)
            checker_take(checker, &block);
    close(file->fd);
    if (scan.damaged_bytes > 0)
        text_complain("warning: %s of the recording of %s are damaged, and left out",
                      text_size(scan.damaged_bytes).text, run->game->name);
    if (scan.error != 0)
        return strerror(scan.error);
    return scan.is_newer ? "it needs a newer spvcache" : NULL;
}

/* Without that text it would be another shader, which no game asks for. */
static bool names_home(const Object *object)
{
    return privacy_names_home((ProtocolBytes){object->bytes, object->size});
}

const char *export_pipelines(TransferWriter *writer, const GameRecording *recording,
                             PipelineCounts *counts)
{
    GameExport run = {writer, &recording->game};
    BlockBuilder builder = {.emit = write_block, .context = &run};
    Checker checker = {.visitor = builder_visitor(&builder), .withholds = names_home};
    const char *failure = NULL;
    size_t count = 0;
    RecordingFile *files = library_open_files(recording, &count);
    for (size_t i = 0; i < count; i++) {
        const char *fault = add_file(&run, &checker, &files[i]);
        failure = failure ? failure : fault;
    }
    builder_flush(&builder);
    *counts = (PipelineCounts){
        .sound = checker.passed, .invalid = checker.refused_uses, .withheld = checker.withheld};
    checker_free(&checker);
    free(files);
    return failure;
}
