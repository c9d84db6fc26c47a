/* A record is one JSON object. */
#include "tools/launches/record.h"

#include "base/file.h"
#include "tools/common/alloc.h"
#include "tools/common/input.h"

#include <cjson/cJSON.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { RECORD_VERSION = 1 };

static const char *const counter_names[TALLY_COUNTERS] = {
    [TALLY_PIPELINES] = "pipelines",
    [TALLY_DRIVER_HAD] = "driver_had",
    [TALLY_COMPILED] = "compiled",
    [TALLY_LINKED] = "linked",
    [TALLY_NOT_ASKED] = "not_asked",
    [TALLY_ASKING_SKIPPED] = "asking_skipped",
    [TALLY_PREPROCESSED] = "preprocessed",
    [TALLY_DRIVER_NANOSECONDS] = "driver_seconds",
    [TALLY_WAITED_NANOSECONDS] = "waited_seconds",
    [TALLY_SHADERS] = "shaders",
    [TALLY_REQUESTS] = "requests",
    [TALLY_OPTIMIZED] = "optimized",
    [TALLY_UNCHANGED] = "unchanged",
    [TALLY_UNANSWERED] = "unanswered",
    [TALLY_VARIANTS] = "variants",
    [TALLY_HITS] = "hits",
    [TALLY_FALLBACKS] = "fallbacks",
    [TALLY_IN_BYTES] = "in_bytes",
    [TALLY_OUT_BYTES] = "out_bytes",
    [TALLY_RECORDED] = "recorded",
    [TALLY_RECORD_DROPPED] = "record_dropped",
    [TALLY_RECORD_NO_CODE] = "record_no_code",
    [TALLY_RECORD_UNKNOWN] = "record_unknown",
    [TALLY_RECORD_UNSAVED] = "record_unsaved",
};

const char *record_counter_name(TallyCounter counter)
{
    return counter_names[counter];
}

bool record_counter_is_time(TallyCounter counter)
{
    return counter == TALLY_DRIVER_NANOSECONDS || counter == TALLY_WAITED_NANOSECONDS;
}

static double unit_of(TallyCounter counter)
{
    return record_counter_is_time(counter) ? 1e9 : 1;
}

/* 0 for a member that is missing or out of range. */
static uint64_t read_scaled(const cJSON *object, const char *key, double scale)
{
    double value = cJSON_GetNumberValue(cJSON_GetObjectItem(object, key)) * scale + 0.5;
    return value >= 0 && value < 0x1p63 ? (uint64_t)value : 0;
}

static uint64_t read_number(const cJSON *object, const char *key)
{
    return read_scaled(object, key, 1);
}

static void read_text(const cJSON *object, const char *key, char *text, size_t size)
{
    const char *value = cJSON_GetStringValue(cJSON_GetObjectItem(object, key));
    snprintf(text, size, "%s", value ? value : "");
}

static LaunchCounts read_counts(const cJSON *object)
{
    LaunchCounts counts = {0};
    for (TallyCounter i = 0; i < TALLY_COUNTERS; i++)
        counts.of[i] = read_scaled(object, counter_names[i], unit_of(i));
    const cJSON *each = NULL;
    const cJSON *unknown = cJSON_GetObjectItem(object, "unknown_structures");
    cJSON_ArrayForEach(each, unknown) launch_counts_add_unknown(
        &counts, (UnknownStructure){(uint32_t)read_number(each, "type"),
                                    (uint32_t)read_number(each, "pipelines")});
    return counts;
}

static void decode(const cJSON *root, GameRecord *record)
{
    const cJSON *last = cJSON_GetObjectItem(root, "last");
    *record = (GameRecord){
        .game.steam_id = (uint32_t)read_number(root, "steam_id"),
        .last.id = read_number(last, "id"),
        .last.started_ms = read_number(last, "started_ms"),
        .last.counts = read_counts(last),
        .launches = read_number(root, "launches"),
        .total = read_counts(cJSON_GetObjectItem(root, "total")),
    };
    read_text(root, "game", record->game.name, sizeof record->game.name);
    read_text(root, "program", record->game.program, sizeof record->game.program);
    record->last.is_guessed = cJSON_IsTrue(cJSON_GetObjectItem(last, "guessed"));
    read_text(last, "warning", record->last.warning, sizeof record->last.warning);
}

RecordState record_read(const char *path, GameRecord *record)
{
    struct stat file;
    if (stat(path, &file) != 0 || !S_ISREG(file.st_mode))
        return RECORD_ABSENT;
    Input input = {0};
    char *error = input_read(path, &input);
    cJSON *root = error ? NULL : cJSON_ParseWithLength(input.bytes, input.size);
    uint64_t version = read_number(root, "version");
    if (version == RECORD_VERSION)
        decode(root, record);
    cJSON_Delete(root);
    free(error);
    free(input.bytes);
    return version == RECORD_VERSION ? RECORD_READ : version == 0 ? RECORD_DAMAGED : RECORD_NEWER;
}

static cJSON *add_counts(cJSON *root, const char *key, const LaunchCounts *counts)
{
    cJSON *object = cJSON_AddObjectToObject(root, key);
    for (TallyCounter i = 0; i < TALLY_COUNTERS; i++)
        cJSON_AddNumberToObject(object, counter_names[i], (double)counts->of[i] / unit_of(i));
    cJSON *unknown = cJSON_AddArrayToObject(object, "unknown_structures");
    for (int i = 0; i < TALLY_STRUCTURES && counts->unknown[i].type != 0; i++) {
        cJSON *each = cJSON_CreateObject();
        cJSON_AddNumberToObject(each, "type", counts->unknown[i].type);
        cJSON_AddNumberToObject(each, "pipelines", counts->unknown[i].pipelines);
        cJSON_AddItemToArray(unknown, each);
    }
    return object;
}

int record_write(const char *path, const GameRecord *record)
{
    cJSON *root = cJSON_CreateObject();
    cJSON_AddNumberToObject(root, "version", RECORD_VERSION);
    cJSON_AddStringToObject(root, "game", record->game.name);
    cJSON_AddStringToObject(root, "program", record->game.program);
    cJSON_AddNumberToObject(root, "steam_id", record->game.steam_id);
    cJSON *last = add_counts(root, "last", &record->last.counts);
    cJSON_AddNumberToObject(last, "id", (double)record->last.id);
    cJSON_AddNumberToObject(last, "started_ms", (double)record->last.started_ms);
    cJSON_AddStringToObject(last, "warning", record->last.warning);
    if (record->last.is_guessed)
        cJSON_AddTrueToObject(last, "guessed");
    cJSON_AddNumberToObject(root, "launches", (double)record->launches);
    add_counts(root, "total", &record->total);
    char *text = alloc_checked(cJSON_Print(root));
    int error = file_replace(AT_FDCWD, path, 0600, 0, &(struct iovec){text, strlen(text)}, 1);
    free(text);
    cJSON_Delete(root);
    return error;
}

void record_merge(GameRecord *record, const GameRecord *more)
{
    /* Whoever was moving that launch into the record was killed just before removing its file. */
    if (record->last.id == more->last.id)
        return;
    record->launches += more->launches;
    launch_counts_add(&record->total, &more->total);
    if (more->last.started_ms >= record->last.started_ms) {
        record->game = more->game; /* its program may lie elsewhere by now */
        record->last = more->last;
    }
}
