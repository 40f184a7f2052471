/* A double-array trie from pieces of text to token ids.
 *
 * Each node owns a distinct base in an array of units. Its child by byte b is the unit at
 * base + b + 1, and is labelled b + 1. If a piece ends at the node, the unit at base holds the id.
 * A node is named by its unit's contents. */
#ifndef SAYSO_TOKENIZER_TRIE_H
#define SAYSO_TOKENIZER_TRIE_H

#include <stdint.h>

#include "base/text.h"

/* From the low bits up: a label, a flag, and a base or an id. */
typedef uint32_t trie_unit;
enum { TRIE_LABEL = 0x1FF, TRIE_ENDS_PIECE = 0x200, TRIE_SHIFT = 10, TRIE_NO_NODE = 0 };

typedef struct {
    text spelling;
    int32_t id;
} trie_piece;

/* Sorts `pieces`, of which none may be empty. Of two with one spelling, the higher id is kept.
 * Returns false if they do not fit. The root is the first unit. */
bool trie_build(text *units, arena *memory, trie_piece *pieces, size_t count);

static inline trie_unit trie_child(const trie_unit *units, trie_unit node, char byte) {
    uint32_t label = (unsigned char)byte + 1U;
    trie_unit child = units[(node >> TRIE_SHIFT) + label];
    return (child & TRIE_LABEL) == label ? child : TRIE_NO_NODE;
}

/* For a node that has TRIE_ENDS_PIECE. */
static inline int32_t trie_id(const trie_unit *units, trie_unit node) {
    return (int32_t)(units[node >> TRIE_SHIFT] >> TRIE_SHIFT);
}

#endif
