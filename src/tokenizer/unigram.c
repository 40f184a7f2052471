/* Spells each word with the pieces whose scores have the highest sum. */
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "tokenizer/unicode.h"
#include "tokenizer/vocabulary.h"

/* How far below the worst piece an unknown character scores. */
enum { UNKNOWN_PENALTY = 10 };

typedef struct {
    vocabulary pieces;
    const double *scores; /* by id */
} unigram;

/* The best spelling of a word's first so many bytes, by its last piece. */
typedef struct {
    double score;
    int32_t id;
    uint32_t length; /* 0 until there is one */
} path;

/* A tie keeps the earlier offer, which is the longer piece. */
static void offer(const unigram *model, path *from, size_t length, int32_t id) {
    double score = from->score + model->scores[id];
    if (!from[length].length || score > from[length].score)
        from[length] = (path){score, id, (uint32_t)length};
}

static void find_paths(const unigram *model, text word, path *paths) {
    const trie_unit *trie = model->pieces.trie;
    for (size_t i = 0; i <= word.length; i++)
        paths[i] = (path){0};
    for (text rest = word; rest.length; word = rest) {
        unicode_take(&rest);
        size_t width = word.length - rest.length;
        bool known = false;
        trie_unit node = trie[0];
        for (size_t length = 1; length <= word.length; length++) {
            node = trie_child(trie, node, word.bytes[length - 1]);
            if (node == TRIE_NO_NODE)
                break;
            if (node & TRIE_ENDS_PIECE) {
                offer(model, paths, length, trie_id(trie, node));
                known |= length == width;
            }
        }
        if (!known)
            offer(model, paths, width, model->pieces.unknown_id);
        paths += width;
    }
}

/* Neighbouring unknown characters make one token. */
static void append_best(const unigram *model, const path *paths, size_t end, token_list *tokens) {
    int32_t *ids = tokens->items + tokens->count, unknown = model->pieces.unknown_id;
    size_t count = 0;
    for (; end; end -= paths[end].length)
        if (paths[end].id != unknown || !count || ids[count - 1] != unknown)
            ids[count++] = paths[end].id;
    for (size_t i = 0; i < count / 2; i++) {
        int32_t id = ids[i];
        ids[i] = ids[count - 1 - i];
        ids[count - 1 - i] = id;
    }
    tokens->count += count;
}

static void encode(const void *state, arena *scratch, word_list words, token_list *tokens) {
    size_t longest = 0;
    for (size_t i = 0; i < words.count; i++)
        longest = words.items[i].length > longest ? words.items[i].length : longest;
    path *paths = arena_new(scratch, path, longest + 1);
    for (size_t i = 0; i < words.count; i++) {
        find_paths(state, words.items[i], paths);
        append_best(state, paths, words.items[i].length, tokens);
    }
}

/* The package's JSON reader rounds a number's digits to a double, and then divides by a power of
 * ten. That can be off in the last bit, which decides between spellings that would tie. The digits
 * are recovered here as the fewest that give the number, which is how the files are written. */
static double as_the_package_reads(double score) {
    char written[32];
    int decimals = DBL_DIG - 2;
    do
        snprintf(written, sizeof written, "%.*e", ++decimals, fabs(score));
    while (decimals < DBL_DECIMAL_DIG - 1 && strtod(written, NULL) != fabs(score));
    if (decimals < DBL_DIG)
        return score; /* so few digits are read exactly */
    uint64_t digits = 0;
    const char *next = written;
    for (; *next != 'e'; next++)
        if (*next >= '0' && *next <= '9')
            digits = digits * 10 + (uint64_t)(*next - '0');
    double divisor = pow(10, decimals - strtod(next + 1, NULL));
    return copysign((double)digits / divisor, score);
}

static int pack_unigram(packer *into, json_t *settings) {
    json_t *entries;
    vocabulary_source source = {.prefix = text_of(WORD_MARK), .prefix_starts_word = true};
    TRY(settings_read(settings, "{s:o, s:i}", "vocab", &entries, "unk_id", &source.unknown_id));
    source.count = json_array_size(entries);
    source.pieces = arena_new(into->image.memory, trie_piece, source.count);
    double *scores = arena_new(into->image.memory, double, source.count), worst = INFINITY;
    for (size_t id = 0; id < source.count; id++) {
        trie_piece *piece = &source.pieces[id];
        piece->id = (int32_t)id;
        if (json_unpack(json_array_get(entries, id), "[s%F!]", &piece->spelling.bytes,
                        &piece->spelling.length, &scores[id]) != 0)
            return error_malformed("vocabulary entry %zu is not a piece and its score", id);
        scores[id] = as_the_package_reads(scores[id]);
        worst = fmin(worst, scores[id]);
    }
    TRY(vocabulary_pack(into, settings, source));
    scores[source.unknown_id] = worst - UNKNOWN_PENALTY;
    section_add(into, settings, "scores", (text){(char *)scores, source.count * sizeof *scores});
    return SAYSO_OK;
}

static int open_unigram(opener *from) {
    json_t *packed, *scores;
    int unknown_id, byte_fallback = false;
    TRY(settings_read(from->settings, "{s:o, s:o, s:i, s?b !}", "vocab", &packed, "scores", &scores,
                      "unk_id", &unknown_id, "byte_fallback", &byte_fallback));
    if (byte_fallback)
        return error_unsupported("%s", "byte_fallback");
    unigram *model = from->state = arena_new(from->memory, unigram, 1);
    model->pieces = vocabulary_at(from->image, packed);
    model->scores = (const double *)section_at(from->image, scores).bytes;
    return SAYSO_OK;
}

const component unigram_model = {"Unigram", pack_unigram, open_unigram, .encode = encode};
