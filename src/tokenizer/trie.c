#include "tokenizer/trie.h"

#include <stdlib.h>
#include <string.h>

enum {
    LABEL_COUNT = 257,
    MAX_UNITS = 1 << (32 - TRIE_SHIFT),
    SEARCH_WINDOW = 512, /* gaps further back are given up, which bounds the search */
};
enum { UNIT_TAKEN = 1, BASE_TAKEN = 2 };

typedef struct {
    trie_unit *units;
    uint8_t *taken;
    size_t capacity, highest_base;
    size_t resume_at[2][LABEL_COUNT]; /* by whether a node branches, and by its first label */
} trie_builder;

static int compare_pieces(const void *left, const void *right) {
    const trie_piece *a = left, *b = right;
    size_t a_length = a->spelling.length, b_length = b->spelling.length;
    int order =
        memcmp(a->spelling.bytes, b->spelling.bytes, a_length < b_length ? a_length : b_length);
    if (order)
        return order;
    return a_length != b_length ? (a_length < b_length ? -1 : 1) : b->id - a->id;
}

/* 0 where the piece ends. */
static uint16_t label_at(const trie_piece *piece, size_t depth) {
    return depth < piece->spelling.length ? (unsigned char)piece->spelling.bytes[depth] + 1 : 0;
}

static const trie_piece *end_of_branch(const trie_piece *piece, const trie_piece *end,
                                       size_t depth) {
    uint16_t label = label_at(piece, depth);
    while (piece < end && label_at(piece, depth) == label)
        piece++;
    return piece;
}

static bool fits(const trie_builder *trie, size_t base, const uint16_t *labels, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (trie->taken[base + labels[i]] & UNIT_TAKEN)
            return false;
    return !(trie->taken[base] & BASE_TAKEN);
}

/* Reserves room for the node that these pieces share. Returns its base, or 0 if there is none. */
static size_t claim_base(trie_builder *trie, const trie_piece *first, const trie_piece *end,
                         size_t depth) {
    uint16_t labels[LABEL_COUNT];
    size_t count = 0;
    labels[0] = 0;
    for (const trie_piece *piece = first; piece < end; piece = end_of_branch(piece, end, depth))
        labels[count++] = label_at(piece, depth);

    size_t *resume_at = &trie->resume_at[count > 1][labels[0]];
    size_t base = *resume_at + 1;
    if (base + SEARCH_WINDOW < trie->highest_base)
        base = trie->highest_base - SEARCH_WINDOW;
    for (; base + LABEL_COUNT <= trie->capacity; base++) {
        if (!fits(trie, base, labels, count))
            continue;
        trie->taken[base] |= BASE_TAKEN;
        for (size_t i = 0; i < count; i++)
            trie->taken[base + labels[i]] |= UNIT_TAKEN;
        if (base > trie->highest_base)
            trie->highest_base = base;
        return *resume_at = base;
    }
    return 0;
}

static bool add_node(trie_builder *trie, trie_unit *node, const trie_piece *first,
                     const trie_piece *end, size_t depth) {
    size_t base = claim_base(trie, first, end, depth);
    if (!base)
        return false;
    *node |= base << TRIE_SHIFT;
    for (const trie_piece *next; first < end; first = next) {
        next = end_of_branch(first, end, depth);
        uint16_t label = label_at(first, depth);
        trie_unit *child = &trie->units[base + label];
        *child = label ? label : (trie_unit)first->id << TRIE_SHIFT;
        if (!label)
            *node |= TRIE_ENDS_PIECE;
        else if (!add_node(trie, child, first, next, depth + 1))
            return false;
    }
    return true;
}

bool trie_build(text *units, arena *memory, trie_piece *pieces, size_t count) {
    /* A piece adds at most a node for each byte, and a node moves the end by at most its span. */
    size_t needed = (size_t)2 * (LABEL_COUNT + 1);
    for (size_t i = 0; i < count; i++) {
        if (pieces[i].id >= MAX_UNITS)
            return false;
        needed += pieces[i].spelling.length * (LABEL_COUNT + 1);
    }
    trie_builder trie = {.capacity = needed < MAX_UNITS ? needed : MAX_UNITS};
    trie.units = arena_new(memory, trie_unit, trie.capacity);
    trie.taken = arena_new(memory, uint8_t, trie.capacity);
    qsort(pieces, count, sizeof *pieces, compare_pieces);
    if (!add_node(&trie, trie.units, pieces, pieces + count, 0))
        return false;
    *units = (text){(char *)trie.units, (trie.highest_base + LABEL_COUNT) * sizeof(trie_unit)};
    return true;
}
