/* An ordered set of items that start with their keys, which compare as bytes. */
#ifndef SPVCACHE_STORE_TREE_H
#define SPVCACHE_STORE_TREE_H

#include <stdbool.h>
#include <stddef.h>

/* All zero is empty. */
typedef struct Tree {
    void *root;
    size_t count;
} Tree;

/* Any item that starts with these bytes, or NULL. */
void *tree_find(const Tree *tree, const void *key, size_t key_size);

/* Takes the place of an item with the same key. False without memory. */
bool tree_put(Tree *tree, void *item, size_t key_size);

/* Finds the key's item, or allocates one that is zero after the key. NULL without memory. */
void *tree_add(Tree *tree, const void *key, size_t key_size, size_t item_size);

/* Does nothing unless this very item is in the tree. */
void tree_remove(Tree *tree, const void *item, size_t key_size);

/* In order, until a visit returns something other than 0; returns that. */
int tree_walk(const Tree *tree, int (*visit)(void *context, void *item), void *context);

/* Frees the items too. */
void tree_free(Tree *tree);

#endif
