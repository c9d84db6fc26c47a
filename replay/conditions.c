#include "replay/conditions.h"

#include "base/hash.h"
#include "replay/refusal.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct NumberedCondition {
    uint32_t number;
    const char *condition;
} NumberedCondition;

typedef struct NamedCondition {
    const char *name;
    const char *condition;
} NamedCondition;

#include "replay/conditions.inc"

static uint64_t hash_of(const char *name, size_t length)
{
    return hash_bytes(0, name, length) | 1;
}

static size_t slot_of(const Abilities *abilities, uint64_t hash)
{
    size_t slot = (hash >> 1) % COUNT(abilities->hashes);
    while (abilities->hashes[slot] != 0 && abilities->hashes[slot] != hash)
        slot = (slot + 1) % COUNT(abilities->hashes);
    return slot;
}

void abilities_add(Abilities *abilities, const char *name)
{
    uint64_t hash = hash_of(name, strlen(name));
    uint64_t *slot = &abilities->hashes[slot_of(abilities, hash)];
    if (*slot == 0 && abilities->count + 1 < COUNT(abilities->hashes)) {
        *slot = hash;
        abilities->count++;
    }
}

void abilities_add_versions(Abilities *abilities, uint32_t api_version)
{
    for (uint32_t minor = 0; minor <= (api_version >> 12 & 0x3ff); minor++) {
        char name[32];
        snprintf(name, sizeof name, "VK_VERSION_1_%u", minor);
        abilities_add(abilities, name);
    }
}

/* The first name that one alternative lacks, or NULL. */
static const char *first_lacking(const Abilities *abilities, const char *name)
{
    for (size_t length = 0; (length = strcspn(name, "+ ")) > 0;
         name += length + (name[length] == '+'))
        if (abilities->hashes[slot_of(abilities, hash_of(name, length))] == 0)
            return name;
    return NULL;
}

bool abilities_meet(const Abilities *abilities, const char *condition)
{
    while (first_lacking(abilities, condition)) {
        if (!(condition = strchr(condition, ' ')))
            return false;
        condition++;
    }
    return true;
}

bool abilities_require(const Abilities *abilities, const char *condition, ReplayOutcome *outcome)
{
    if (abilities_meet(abilities, condition))
        return true;
    /* A version comes before the extension that it took in, which tells a user more. */
    const char *next = strchr(condition, ' ');
    const char *name = first_lacking(abilities, condition);
    if (next && strncmp(name, "VK_VERSION", strlen("VK_VERSION")) == 0)
        name = first_lacking(abilities, next + 1);
    return refuse(outcome, REPLAY_UNSUPPORTED, "%.*s", (int)strcspn(name, "+ "), name);
}

/* Every table is sorted by its first member. */
static int compare_numbers(const void *key, const void *row)
{
    uint32_t first = *(const uint32_t *)key;
    uint32_t second = *(const uint32_t *)row;
    return (first > second) - (first < second);
}

static int compare_names(const void *key, const void *row)
{
    return strcmp(key, *(const char *const *)row);
}

static const char *by_number(uint32_t number, const NumberedCondition *rows, size_t count)
{
    const NumberedCondition *row = bsearch(&number, rows, count, sizeof *rows, compare_numbers);
    return row ? row->condition : NULL;
}

static const char *by_name(const char *name, const NamedCondition *rows, size_t count)
{
    const NamedCondition *row = bsearch(name, rows, count, sizeof *rows, compare_names);
    return row ? row->condition : NULL;
}

const char *condition_of_capability(uint32_t capability)
{
    return by_number(capability, capabilities, COUNT(capabilities));
}

const char *condition_of_spirv_extension(const char *name)
{
    return by_name(name, spirv_extensions, COUNT(spirv_extensions));
}

const char *condition_of_extension(const char *name)
{
    return by_name(name, extensions, COUNT(extensions));
}

const char *condition_of_dynamic_state(uint32_t state)
{
    return by_number(state, dynamic_states, COUNT(dynamic_states));
}
