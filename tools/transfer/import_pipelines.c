/* A game's records follow each other, so one game is open at a time. */
#include "tools/transfer/import_pipelines.h"

#include "base/hash.h"
#include "settings/settings.h"
#include "tools/common/text.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

/* Each turn of a game opens its files, and each byte is checked, so these bound an import's time.
 */
enum {
    MOST_TURNS = 4096,
    MOST_TURNS_OF_A_GAME = 16,
    FREE_UNPACKED_BYTES = 256 << 20,
    MOST_EXPANSION = 1000,
};

static RecordingWriter *writer_of(PipelineImport *import)
{
    if (!import->writer) {
        Settings settings;
        settings_load(&settings, &(SettingsRequest){.game = import->game.name,
                                                    .steam_id = import->game.steam_id});
        import->writer = recording_writer_open_import(
            &import->game, settings.values[SETTING_RECORDING_SIZE].number);
    }
    return import->writer;
}

static void add_object(void *import, const Object *object)
{
    recording_writer_add_object(writer_of(import), object);
}

static void add_use(void *import, const Use *use)
{
    recording_writer_add_use(writer_of(import), use);
}

static void end_game(PipelineImport *import)
{
    if (!import->has_game)
        return;
    RecordingOutcome outcome =
        import->writer ? recording_writer_close(import->writer) : (RecordingOutcome){0};
    const Checker *checker = &import->checker;
    if (checker->refused > 0)
        text_complain(
            "the recording of %s has parts that are invalid, or need one that is lost: %" PRIu64,
            import->game.name, checker->refused);
    if (outcome.error != 0)
        text_complain("cannot store all pipelines of %s: %s", import->game.name,
                      recording_error_text(outcome.error));
    import->is_partial |= checker->refused > 0 || outcome.error != 0;
    PipelineCounts counts = {.sound = checker->passed,
                             .invalid = checker->refused_uses,
                             .imported = outcome.added,
                             .left_out = outcome.losses.left_out,
                             .dropped = outcome.losses.dropped};
    pipeline_report_game(import->report, &import->game, &counts);
    checker_free(&import->checker);
    import->writer = NULL;
    import->has_game = false;
}

static bool may_take_turn(PipelineImport *import, const Game *game)
{
    uint64_t key = hash_bytes(game->steam_id, game->name, game->steam_id ? 0 : strlen(game->name));
    for (unsigned turn = 0; turn < MOST_TURNS_OF_A_GAME; turn++)
        if (index_add(&import->turns, key + turn, 0))
            return import->turns.count <= MOST_TURNS;
    return false;
}

static bool turn_to(PipelineImport *import, const Game *game)
{
    if (import->has_game && game_has_same_name(game, &import->game))
        return true;
    end_game(import);
    if (!may_take_turn(import, game))
        return false;
    import->has_game = true;
    import->game = *game;
    import->checker = (Checker){.visitor = { add_object, add_use, import }};
    return true;
}

static bool may_unpack(PipelineImport *import, const Block *block)
{
    import->packed_bytes += block_size(block);
    import->unpacked_bytes += block->content_size;
    return import->unpacked_bytes <= FREE_UNPACKED_BYTES + MOST_EXPANSION * import->packed_bytes;
}

void import_pipelines_take(PipelineImport *import, const Record *record)
{
    Game game = {.steam_id = record->steam_id};
    memcpy(game.name, record->game.data, record->game.size);
    if (import->only_game && !game_is_called(&game, import->only_game))
        return;
    if (record->block_state == BLOCK_NEWER)
        import->failure = "its recordings need a newer spvcache";
    else if (!may_unpack(import, &record->block))
        import->failure = "its recordings unpack to far more than real ones do";
    else if (!turn_to(import, &game))
        import->failure = "it has too many games, or one game too often";
    else
        checker_take(&import->checker, &record->block);
}

void import_pipelines_end(PipelineImport *import)
{
    end_game(import);
    index_free(&import->turns);
    if (!import->failure && import->only_game && import->report->total.recordings == 0)
        import->failure = "it has no recording of that game";
}
