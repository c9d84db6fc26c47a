#include "store/tree.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

typedef struct Key {
    const void *bytes;
    size_t size;
} Key;

static int compare(const void *wanted, const void *item)
{
    const Key *key = wanted;
    return memcmp(key->bytes, item, key->size);
}

void *tree_find(const Tree *tree, const void *key, size_t key_size)
{
    void **node = tfind(&(Key){key, key_size}, &tree->root, compare);
    return node ? *node : NULL;
}

bool tree_put(Tree *tree, void *item, size_t key_size)
{
    Key key = {item, key_size};
    void **node = tsearch(&key, &tree->root, compare);
    if (node) {
        tree->count += *node == &key;
        *node = item;
    }
    return node;
}

void *tree_add(Tree *tree, const void *key, size_t key_size, size_t item_size)
{
    void *item = tree_find(tree, key, key_size);
    if (!item && (item = calloc(1, item_size)) &&
        !tree_put(tree, memcpy(item, key, key_size), key_size)) {
        free(item);
        return NULL;
    }
    return item;
}

void tree_remove(Tree *tree, const void *item, size_t key_size)
{
    if (tree_find(tree, item, key_size) == item) {
        tdelete(&(Key){item, key_size}, &tree->root, compare);
        tree->count--;
    }
}

typedef struct Walk {
    int (*visit)(void *context, void *item);
    void *context;
    int result;
} Walk;

static void visit_node(const void *node, VISIT when, void *context)
{
    Walk *walk = context;
    if (walk->result == 0 && (when == postorder || when == leaf)) {
        walk->result = walk->visit(walk->context, *(void *const *)node);
    }
}

int tree_walk(const Tree *tree, int (*visit)(void *context, void *item), void *context)
{
    Walk walk = {visit, context, 0};
    twalk_r(tree->root, visit_node, &walk);
    return walk.result;
}

void tree_free(Tree *tree)
{
    tdestroy(tree->root, free);
    *tree = (Tree){0};
}
