#include "clients/layer/record.h"

#include "base/hash.h"
#include "clients/lib/host.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct Need {
    Object object;          /* it has no bytes if they are not to hand */
    Dependency *dependency; /* held; NULL for code */
} Need;

/* What the encoder has asked for on behalf of one object. */
typedef struct Needs {
    Device *device;
    HashedCodes hashed;
    Need *items;
    size_t count;
    Omission omission; /* of the need that had no id */
} Needs;

/* The entries of one batch. */
typedef struct Batch {
    Spool *spool;
    SpoolEntry *entries;
    size_t count;
    bool is_incomplete;
} Batch;

/* Room for one more, in an array that only ever grew this way. NULL without memory. */
static void *grow(void *items, size_t count, size_t size)
{
    enum { FIRST = 8 };
    bool is_full = count == 0 || (count >= FIRST && (count & (count - 1)) == 0);
    return is_full ? reallocarray(items, count == 0 ? FIRST : 2 * count, size) : items;
}

static ObjectId omit(Needs *needs, Omission omission)
{
    needs->omission = omission;
    return 0;
}

static ObjectId add_need(Needs *needs, Need need)
{
    Need *items = grow(needs->items, needs->count, sizeof *items);
    if (!items) {
        dependency_release(need.dependency);
        return omit(needs, OMITTED_FOR_MEMORY);
    }
    needs->items = items;
    items[needs->count++] = need;
    return need.object.id;
}

static void release_needs(Needs *needs)
{
    for (size_t i = 0; i < needs->count; i++)
        dependency_release(needs->items[i].dependency);
    free(needs->items);
}

static Object code_object(HashedCode code)
{
    return (Object){code.id, OBJECT_CODE, (uint32_t)code.size, code.size > 0 ? code.code : NULL};
}

static ObjectId need_module(Needs *needs, uint64_t handle)
{
    const Module *module = registry_find(&needs->device->modules, handle);
    if (!module)
        return omit(needs, OMITTED_FOR_MEMORY);
    HashedCode code = {module->code, module->size, module->id};
    return add_need(needs, (Need){.object = code_object(code)});
}

static ObjectId need_handle(void *user, ObjectKind kind, uint64_t handle, ObjectFacts *facts)
{
    Needs *needs = user;
    if (kind == OBJECT_CODE)
        return need_module(needs, handle);
    /* A member that Vulkan ignores may name an object that another thread is destroying. */
    Dependency *dependency =
        registry_hold(&needs->device->recorder.handles[kind], handle, dependency_hold);
    if (!dependency || dependency->object.id == 0) {
        Omission omission = dependency ? dependency->omission : OMITTED_FOR_MEMORY;
        dependency_release(dependency);
        return omit(needs, omission);
    }
    *facts = dependency->facts;
    return add_need(needs, (Need){dependency->object, dependency});
}

static ObjectId need_code(void *user, const void *code, size_t size)
{
    Needs *needs = user;
    ObjectId id = 0;
    for (uint32_t i = 0; id == 0 && i < needs->hashed.count; i++)
        if (needs->hashed.codes[i].code == code && needs->hashed.codes[i].size == size)
            id = needs->hashed.codes[i].id;
    HashedCode hashed = {code, size, id != 0 ? id : object_id(OBJECT_CODE, code, size)};
    return add_need(needs, (Need){.object = code_object(hashed)});
}

/* The code is not to hand. Whoever keeps the pipeline checks that the recording has it. */
static ObjectId need_identified(void *user, const uint8_t *identifier, size_t size)
{
    Needs *needs = user;
    ObjectId id =
        spool_find_identifier(needs->device->recorder.spool, hash_bytes(0, identifier, size));
    return id != 0 ? id : omit(needs, (Omission){.counter = TALLY_RECORD_NO_CODE});
}

static EncodeCallbacks callbacks_for(Needs *needs)
{
    return (EncodeCallbacks){needs, need_handle, need_code, need_identified,
                             .reads_all_subsets = needs->device->is_mesa};
}

static Omission omission_of(EncodeStatus status, const Encoded *encoded, const Needs *needs)
{
    return status == ENCODE_UNKNOWN_OBJECT ? needs->omission : recorder_omission(status, encoded);
}

void record_dependency(Device *device, ObjectKind kind, const void *info, uint64_t handle)
{
    if (!device->recorder.spool)
        return;
    Needs needs = {.device = device};
    EncodeCallbacks callbacks = callbacks_for(&needs);
    Encoded encoded;
    EncodeStatus status = encode_object(&encoded, info, &callbacks);
    Dependency *dependency = dependency_new(status == ENCODE_OK ? encoded.object : (Object){0},
                                            omission_of(status, &encoded, &needs), needs.count);
    if (dependency && status == ENCODE_OK) {
        dependency->facts = encoded.facts;
        for (size_t i = 0; i < needs.count; i++) {
            dependency_hold(needs.items[i].dependency);
            dependency->needs[dependency->need_count++] = needs.items[i].dependency;
        }
    }
    recorder_add_handle(&device->recorder, kind, handle, dependency);
    encoded_free(&encoded);
    release_needs(&needs);
}

static void add_entry(Batch *batch, SpoolEntry entry)
{
    SpoolEntry *entries = grow(batch->entries, batch->count, sizeof *entries);
    batch->is_incomplete |= !entries || !entry.bytes;
    if (!entries)
        return;
    batch->entries = entries;
    entries[batch->count++] = entry;
}

static bool is_provided(const Batch *batch, ObjectId id)
{
    for (size_t i = 0; i < batch->count; i++)
        if (batch->entries[i].id == id)
            return true;
    return spool_knows(batch->spool, id);
}

/* Needs are of a lower kind, which bounds the depth. */
static void add_object(Batch *batch, Need need)
{
    const Object *object = &need.object;
    if (is_provided(batch, object->id))
        return;
    for (size_t i = 0; need.dependency && i < need.dependency->need_count; i++)
        add_object(batch, (Need){need.dependency->needs[i]->object, need.dependency->needs[i]});
    add_entry(batch, (SpoolEntry){object->id, object->kind, object->size, object->bytes});
}

static bool send_batch(Batch *batch)
{
    HostState host = host_save();
    bool is_sent = !batch->is_incomplete &&
                   (batch->count == 0 || spool_add(batch->spool, batch->entries, batch->count));
    host_restore(host);
    free(batch->entries);
    return is_sent;
}

/* A device that makes no pipeline, as many do that only probe, leaves no trace. */
static void announce(Recorder *recorder)
{
    Batch batch = {.spool = recorder->spool};
    const Object *device = &recorder->device->object;
    add_object(&batch, (Need){.object = *device});
    add_entry(&batch, (SpoolEntry){device->id, SPOOL_ENVIRONMENT,
                                   (uint32_t)recorder->environment_size, recorder->environment});
    if (send_batch(&batch))
        recorder->is_announced = true;
}

static bool spool_use(Recorder *recorder, const Object *pipeline, const Needs *needs)
{
    SpoolUse use = {.device = recorder->device->object.id};
    if (!recorder->is_announced)
        announce(recorder);
    if (spool_knows(recorder->spool, spool_use_key(use.device, pipeline->id)))
        return true;
    if (!recorder->is_announced)
        return false;
    use.milliseconds = spool_milliseconds(recorder->spool);
    Batch batch = {.spool = recorder->spool};
    for (size_t i = 0; i < needs->count; i++)
        add_object(&batch, needs->items[i]);
    add_object(&batch, (Need){.object = *pipeline});
    add_entry(&batch, (SpoolEntry){pipeline->id, SPOOL_USE, sizeof use, &use});
    return send_batch(&batch);
}

static void count_omission(const Trace *trace, Omission omission)
{
    tally_add(trace->tally, omission.counter, 1);
    tally_add_unknown(trace->tally, omission.structure, 1);
    if (omission.structure != 0)
        trace_log(trace, "pipeline: not recorded, for its structure of type %" PRIu32,
                  omission.structure);
}

static void conclude(Needs *needs, EncodeStatus status, Encoded *encoded)
{
    Recorder *recorder = &needs->device->recorder;
    const Trace *trace = needs->device->trace;
    if (status != ENCODE_OK)
        count_omission(trace, omission_of(status, encoded, needs));
    else if (recorder->device && recorder->device->object.id == 0)
        count_omission(trace, recorder->device->omission);
    else if (!recorder->device || !spool_use(recorder, &encoded->object, needs))
        count_omission(trace, OMITTED_FOR_MEMORY);
    encoded_free(encoded);
    release_needs(needs);
}

/* Its code may be gone by the time that it is linked, so it is recorded now or not at all. */
static Dependency *describe_library(const Needs *needs, EncodeStatus status, const Encoded *encoded)
{
    Object named = {status == ENCODE_OK ? encoded->object.id : 0, .kind = OBJECT_PIPELINE};
    Dependency *library = dependency_new(named, omission_of(status, encoded, needs), 0);
    if (library && status == ENCODE_OK)
        library->facts = encoded->facts;
    return library;
}

void record_dropped(const Device *device, uint32_t count)
{
    if (device->instance->records)
        tally_add(device->trace->tally, TALLY_RECORD_DROPPED, count);
}

void record_pipeline(Device *device, const void *info, HashedCodes hashed, bool is_library,
                     VkPipeline handle)
{
    if (!device->recorder.spool) {
        record_dropped(device, 1);
        return;
    }
    Needs needs = {device, .hashed = hashed};
    EncodeCallbacks callbacks = callbacks_for(&needs);
    Encoded encoded;
    EncodeStatus status = encode_object(&encoded, info, &callbacks);
    if (is_library)
        recorder_add_handle(&device->recorder, OBJECT_PIPELINE, REGISTRY_KEY(handle),
                            describe_library(&needs, status, &encoded));
    conclude(&needs, status, &encoded);
}

static void record_shaders(Device *device, const void *const *infos, uint32_t count,
                           HashedCodes hashed)
{
    if (!device->recorder.spool) {
        record_dropped(device, 1);
        return;
    }
    Needs needs = {device, .hashed = hashed};
    EncodeCallbacks callbacks = callbacks_for(&needs);
    Encoded encoded;
    conclude(&needs, encode_shaders(&encoded, infos, count, &callbacks), &encoded);
}

void record_shader_objects(Device *device, const ShaderObjectInfo *infos,
                           const ShaderObject *shaders, uint32_t count, HashedCodes hashed)
{
    enum { MOST_LINKED = 32 }; /* each has a stage bit of its own */
    const void *linked[MOST_LINKED];
    uint32_t linked_count = 0;
    bool are_linked_made = true;
    for (uint32_t i = 0; device->instance->records && i < count; i++) {
        if (infos[i].flags & SHADER_CREATE_LINK_STAGE) {
            are_linked_made &= shaders[i] && linked_count < MOST_LINKED;
            linked[linked_count++ % MOST_LINKED] = &infos[i];
        } else if (shaders[i]) {
            record_shaders(device, &(const void *){&infos[i]}, 1, hashed);
        }
    }
    if (linked_count > 0 && are_linked_made)
        record_shaders(device, linked, linked_count, hashed);
}

bool record_code(Device *device, HashedCode code)
{
    if (!device->recorder.spool)
        return false;
    Batch batch = {.spool = device->recorder.spool};
    add_object(&batch, (Need){.object = code_object(code)});
    return send_batch(&batch);
}

/* No pipeline may ever show this code, so it cannot wait for one. */
void record_identifier(Device *device, const VkShaderModuleIdentifierEXT *identifier,
                       HashedCode code)
{
    uint64_t hash = hash_bytes(0, identifier->identifier, identifier->identifierSize);
    if (identifier->identifierSize > 0 && record_code(device, code))
        spool_learn_identifier(device->recorder.spool, (SpoolIdentifier){hash, code.id});
}
