#include "replay/items.h"

#include "recording/schema_names.h"
#include "replay/parent.h"
#include "replay/refusal.h"

#include <stdlib.h>

enum {
    MANY_ITEMS = 4096,
    MANY_BYTES = 32 << 20,
    MAX_DEPTH = 32,
};

typedef struct Loading {
    Items *items;
    Item *item;
} Loading;

static Item *find(const Items *items, ObjectKind kind, ObjectId id)
{
    Item *item = items->buckets[id % ITEM_BUCKETS];
    while (item && (item->object.id != id || item->object.kind != kind))
        item = item->next_in_bucket;
    return item;
}

static Item *add(Items *items, Object object)
{
    Item **bucket = &items->buckets[object.id % ITEM_BUCKETS];
    Item *item = parent_checked(malloc(sizeof *item));
    *item = (Item){object, .next_in_bucket = *bucket, .older = items->newest};
    items->count++;
    items->bytes += object.size;
    return *bucket = items->newest = item;
}

bool item_refuse_for(Item *item, const Item *needed)
{
    item->outcome = needed->outcome;
    item->state = ITEM_REFUSED;
    return false;
}

static void add_need(Item *item, Item *needed)
{
    uint32_t count = item->need_count++;
    if ((count & (count - 1)) == 0)
        item->needs =
            parent_checked(reallocarray(item->needs, count ? 2 * count : 1, sizeof(Item *)));
    item->needs[count] = needed;
    if (item->depth <= needed->depth)
        item->depth = needed->depth + 1;
}

static bool resolve_to_item(void *user, ObjectKind kind, ObjectId id, bool as_code, Resolved *out)
{
    (void)as_code;
    const Loading *loading = user;
    Item *needed = find(loading->items, kind, id);
    needed = needed ? needed : add(loading->items, (Object){id, .kind = kind});
    if (needed->state == ITEM_LOADING || loading->items->nesting > MAX_DEPTH)
        return refuse(&loading->item->outcome, REPLAY_INVALID, "libraries are nested too deeply");
    if (kind != OBJECT_CODE && !items_load(loading->items, needed))
        return item_refuse_for(loading->item, needed);
    add_need(loading->item, needed);
    *out = (Resolved){kind, needed->decoded.facts, (uintptr_t)needed, needed, sizeof(uint32_t)};
    return loading->item->depth <= MAX_DEPTH ||
           refuse(&loading->item->outcome, REPLAY_INVALID, "libraries are nested too deeply");
}

static bool supports(void *user, const char *origins)
{
    const Loading *loading = user;
    return abilities_require(&loading->items->device->abilities, origins, &loading->item->outcome);
}

void decode_explain(DecodeStatus status, const Decoded *decoded, ReplayOutcome *outcome)
{
    const char *structure =
        decoded->structure ? schema_structure_name(decoded->structure) : "an object";
    refuse(outcome, REPLAY_INVALID, "%s%s%s %s", structure, decoded->member ? "." : "",
           decoded->member ? schema_member_name(decoded->member) : "",
           status == DECODE_UNKNOWN     ? "is newer than this version of spvcache, or damaged"
           : status == DECODE_TOO_LARGE ? "is too large"
                                        : "is invalid");
}

static bool fetch(Items *items, Item *item)
{
    Object object = parent_fetch(item->object.id);
    item->object.bytes = object.bytes;
    item->object.size = object.size;
    items->bytes += object.size;
    return object.kind == item->object.kind ||
           refuse(&item->outcome, REPLAY_INVALID, "an object that it needs is missing or damaged");
}

static bool decode(Items *items, Item *item)
{
    if (item->object.kind == OBJECT_CODE)
        return true;
    items->nesting++;
    DecodeStatus status =
        decode_object(&item->decoded, &item->object,
                      &(DecodeCallbacks){&(Loading){items, item}, resolve_to_item, supports});
    items->nesting--;
    if (status != DECODE_OK && item->outcome.detail[0] == '\0')
        decode_explain(status, &item->decoded, &item->outcome);
    return status == DECODE_OK;
}

bool items_load(Items *items, Item *item)
{
    if (item->state == ITEM_NAMED) {
        item->state = ITEM_LOADING;
        bool is_loaded = (item->object.bytes || fetch(items, item)) && decode(items, item);
        item->state = is_loaded ? ITEM_LOADED : ITEM_REFUSED;
    }
    return item->state != ITEM_REFUSED;
}

Item *items_load_use(Items *items, ObjectId id)
{
    Item *item = find(items, OBJECT_PIPELINE, id);
    item = item ? item : add(items, parent_fetch(id));
    if (item->object.kind != OBJECT_PIPELINE && item->object.kind != OBJECT_SHADERS) {
        item->object.kind = 0; /* so that nothing finds it */
        item->state = ITEM_REFUSED;
        refuse(&item->outcome, REPLAY_INVALID, "the pipeline is missing or damaged");
    }
    items_load(items, item);
    return item;
}

/* The decoder names them in the same order each time. */
static bool resolve_to_handle(void *user, ObjectKind kind, ObjectId id, bool as_code, Resolved *out)
{
    (void)id;
    (void)as_code;
    Item *const **next = user;
    const Item *needed = *(*next)++;
    *out = (Resolved){kind, needed->decoded.facts, needed->handle, needed->object.bytes,
                      needed->object.size};
    return true;
}

DecodeStatus item_decode_for_driver(const Item *item, Decoded *decoded)
{
    Item *const *next = item->needs;
    return decode_object(decoded, &item->object,
                         &(DecodeCallbacks){&next, resolve_to_handle, NULL});
}

bool items_are_many(const Items *items)
{
    return items->count > MANY_ITEMS || items->bytes > MANY_BYTES;
}

void items_clear(Items *items)
{
    while (items->newest) {
        Item *item = items->newest;
        items->newest = item->older;
        items->buckets[item->object.id % ITEM_BUCKETS] = NULL;
        decoded_free(&item->decoded);
        shader_free_entries(item->entries);
        free((void *)item->object.bytes);
        free(item->needs);
        free(item);
    }
    items->count = items->bytes = 0;
}
