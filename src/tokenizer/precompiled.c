/* SentencePiece's normalizer. Its map is the size of a Darts trie, that trie, and the replacements
 * that the trie's values point into, each ended by a NUL. */
#include <limits.h>
#include <openssl/evp.h>
#include <string.h>

#include "tokenizer/component.h"
#include "tokenizer/unicode.h"

#define MAP_KEY "precompiled_charsmap"

/* Longer clusters are looked up a character at a time. */
enum { MAX_CLUSTER_BYTES = 5 };

typedef struct {
    const uint32_t *units;
    size_t unit_count;
    text replacements;
    bool unchanged[256]; /* ASCII that stays as it is, when more ASCII follows */
} character_map;

/* Past the end, a unit that no byte leads to. */
static uint32_t unit_at(const character_map *map, size_t position) {
    return position < map->unit_count ? map->units[position] : UINT32_MAX;
}

static uint32_t unit_offset(uint32_t unit) {
    return (unit >> 10) << (unit & 0x200 ? 8 : 0);
}

/* As in the package, the shortest mapped prefix replaces all of `key`. */
static bool append_replacement(text_builder *output, const character_map *map, text key) {
    size_t position = unit_offset(unit_at(map, 0));
    for (size_t i = 0; i < key.length && key.bytes[i]; i++) {
        unsigned char byte = key.bytes[i];
        uint32_t unit = unit_at(map, position ^= byte);
        if ((unit & 0x800000FF) != byte)
            return false;
        position ^= unit_offset(unit);
        if (unit & 0x100) {
            size_t start = unit_at(map, position) & 0x7FFFFFFF;
            if (start >= map->replacements.length)
                return false;
            text found = text_after(map->replacements, start);
            text_append(output, (text){found.bytes, strnlen(found.bytes, found.length)});
            return true;
        }
    }
    return false;
}

static void append_cluster(text_builder *output, const character_map *map, text cluster) {
    if (cluster.length <= MAX_CLUSTER_BYTES && append_replacement(output, map, cluster))
        return;
    for (text rest = cluster; rest.length; cluster = rest) {
        unicode_take(&rest);
        text character = text_before(cluster, rest);
        if (!append_replacement(output, map, character))
            text_append(output, character);
    }
}

static text normalize(const void *state, arena *scratch, text input) {
    const character_map *map = state;
    text_builder output = {.memory = scratch};
    while (input.length) {
        const unsigned char *bytes = (const unsigned char *)input.bytes;
        size_t run = 0;
        while (run + 1 < input.length && map->unchanged[bytes[run]] && bytes[run + 1] < 0x80)
            run++;
        text_append(&output, (text){input.bytes, run});
        input = text_after(input, run);
        append_cluster(&output, map, unicode_take_cluster(&input));
    }
    return text_built(&output);
}

static int pack_map(packer *into, json_t *settings) {
    text encoded;
    TRY(settings_read(settings, "{s:s%}", MAP_KEY, &encoded.bytes, &encoded.length));
    unsigned char *map = arena_new(into->image.memory, unsigned char, encoded.length);
    int size = encoded.length > INT_MAX ? -1
                                        : EVP_DecodeBlock(map, (const unsigned char *)encoded.bytes,
                                                          (int)encoded.length);
    uint32_t trie_size = 0;
    if (size >= (int)sizeof trie_size)
        memcpy(&trie_size, map, sizeof trie_size);
    if (!trie_size || trie_size % sizeof(uint32_t) || trie_size > size - sizeof trie_size)
        return error_malformed("\"" MAP_KEY "\" is damaged");
    section_add(into, settings, MAP_KEY, (text){(char *)map, (size_t)size});
    return SAYSO_OK;
}

static int open_map(opener *from) {
    json_t *place;
    TRY(settings_read(from->settings, "{s:o !}", MAP_KEY, &place));
    text section = section_at(from->image, place);
    const uint32_t *trie_size = (const uint32_t *)section.bytes;
    character_map *map = from->state = arena_new(from->memory, character_map, 1);
    map->units = trie_size + 1;
    map->unit_count = *trie_size / sizeof(uint32_t);
    map->replacements = text_after(section, sizeof *trie_size + *trie_size);
    text_builder ignored = {.memory = from->memory};
    for (int byte = ' '; byte <= '~'; byte++)
        map->unchanged[byte] = !append_replacement(&ignored, map, (text){&(char){(char)byte}, 1});
    return SAYSO_OK;
}

const component precompiled_normalizer = {"Precompiled", pack_map, open_map,
                                          .normalize = normalize};
