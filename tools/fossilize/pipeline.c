/* Decodes the shader stages of a graphics, compute or ray tracing pipeline. */
#include "tools/common/alloc.h"
#include "tools/fossilize/decoder.h"

/* The next free element of three arrays, which share the decoder's one allocation. */
typedef struct Room {
    FozStage *stage;
    SpvcacheSpecialization *specialization;
    SpvcacheMapEntry *entry;
} Room;

static cJSON *specialization_of(const cJSON *stage)
{
    return cJSON_GetObjectItemCaseSensitive(stage, "specializationInfo");
}

static cJSON *entries_of(const cJSON *specialization)
{
    return cJSON_GetObjectItemCaseSensitive(specialization, "mapEntries");
}

static bool read_map_entry(const cJSON *object, size_t data_size, SpvcacheMapEntry *entry,
                           FozProblem *problem)
{
    uint32_t size = 0;
    if (!foz_field_number(object, "constantID", &entry->id, problem) ||
        !foz_field_number(object, "offset", &entry->offset, problem) ||
        !foz_field_number(object, "size", &size, problem))
        return false;
    entry->size = size;
    return (uint64_t)entry->offset + size <= data_size ||
           foz_fail(problem, FOZ_DAMAGED,
                    "specialization constant %u lies outside the %zu bytes of data", entry->id,
                    data_size);
}

static bool read_specialization(cJSON *object, Room *room, FozProblem *problem)
{
    uint32_t size = 0;
    if (!foz_field_number(object, "dataSize", &size, problem))
        return false;
    SpvcacheSpecialization *specialization = room->specialization++;
    specialization->entries = room->entry;
    specialization->data_size = size;
    if (!(specialization->data = foz_field_bytes(object, "data", size, problem)))
        return false;
    const cJSON *entries = entries_of(object);
    if (entries && !cJSON_IsArray(entries))
        return foz_field_refuse("mapEntries", problem);
    for (const cJSON *entry = entries ? entries->child : NULL; entry; entry = entry->next) {
        if (!read_map_entry(entry, size, room->entry++, problem))
            return false;
        specialization->entry_count++;
    }
    return true;
}

/*
 * Fossilize records code that was chained to a stage, or named by an identifier, as a module like
 * any other. So a stage whose module is zero has no code anywhere.
 */
static bool read_stage(const cJSON *object, Room *room, FozProblem *problem)
{
    FozStage *stage = room->stage;
    if (!foz_parse_hash(cJSON_GetObjectItemCaseSensitive(object, "module"), &stage->module))
        return foz_field_refuse("module", problem);
    if (stage->module == 0)
        return true;
    room->stage++;
    if (!(stage->entry = foz_field_string(object, "name", problem)) ||
        !foz_field_number(object, "stage", &stage->stage, problem))
        return false;
    if (!specialization_of(object))
        return true;
    stage->specialization = room->specialization;
    return read_specialization(specialization_of(object), room, problem);
}

/* Reads `count` stages, which are neighbours in the JSON. */
static bool read_stages(FozDecoder *decoder, const cJSON *first, size_t count,
                        FozPipeline *pipeline, FozProblem *problem)
{
    size_t size = count * (sizeof(FozStage) + sizeof(SpvcacheSpecialization));
    const cJSON *stage = first;
    for (size_t i = 0; i < count; i++, stage = stage->next)
        size += cJSON_GetArraySize(entries_of(specialization_of(stage))) * sizeof(SpvcacheMapEntry);
    decoder->result = alloc_array(1, size);

    Room room = {.stage = decoder->result};
    room.specialization = (SpvcacheSpecialization *)(room.stage + count);
    room.entry = (SpvcacheMapEntry *)(room.specialization + count);
    stage = first;
    for (size_t i = 0; i < count; i++, stage = stage->next)
        if (!read_stage(stage, &room, problem))
            return false;
    pipeline->stages = decoder->result;
    pipeline->stage_count = (size_t)(room.stage - pipeline->stages);
    return true;
}

bool foz_decode_pipeline(FozDecoder *decoder, int fd, uint64_t offset, FozPipeline *pipeline,
                         FozProblem *problem)
{
    *pipeline = (FozPipeline){0};
    const cJSON *object = foz_load(decoder, fd, offset, FOZ_PIPELINE_TAGS, problem);
    if (!object)
        return false;
    if (decoder->header.tag == FOZ_COMPUTE) {
        const cJSON *stage = cJSON_GetObjectItemCaseSensitive(object, "stage");
        return stage ? read_stages(decoder, stage, 1, pipeline, problem)
                     : foz_field_refuse("stage", problem);
    }
    /* A pipeline that links libraries may have no stages of its own. */
    const cJSON *stages = cJSON_GetObjectItemCaseSensitive(object, "stages");
    if (stages && !cJSON_IsArray(stages))
        return foz_field_refuse("stages", problem);
    return !stages || !stages->child ||
           read_stages(decoder, stages->child, cJSON_GetArraySize(stages), pipeline, problem);
}
