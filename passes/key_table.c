#include "passes/key_table.h"

#include "ir/intern.h"

enum { FIRST_SIZE = 64 };

static KeySlot *find_slot(const Module *m, const KeyTable *table, Args key, uint32_t hash)
{
    for (uint32_t index = hash;; index++) {
        KeySlot *slot = &table->slots[index & (table->size - 1)];
        if (!slot->value)
            return slot;
        if (slot->hash == hash && slot->key.count == key.count &&
            (!key.count || memcmp(slot->key.words, key.words, key.count * sizeof(uint32_t)) == 0))
            return slot;
        module_spend(m, 1 + (slot->hash == hash ? key.count : 0), "keys with the same hash");
    }
}

static void enlarge(Module *m, KeyTable *table)
{
    KeyTable old = *table;
    table->size = old.size ? 4 * old.size : FIRST_SIZE;
    table->slots = ARENA_ZEROED(m->temp, KeySlot, table->size);
    for (const KeySlot *slot = old.slots; old.size--; slot++)
        if (slot->value)
            *find_slot(m, table, slot->key, slot->hash) = *slot;
}

uint32_t key_table_enter(Module *m, KeyTable *table, Args key, uint32_t value)
{
    if (2 * table->count >= table->size)
        enlarge(m, table);
    uint32_t hash = hash_instruction(0, 0, key);
    KeySlot *slot = find_slot(m, table, key, hash);
    if (!slot->value) {
        *slot = (KeySlot){args_join(m, key, NO_ARGS), hash, value};
        table->count++;
    }
    return slot->value;
}
