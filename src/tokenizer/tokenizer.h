/* Text to token ids, as the `tokenizers` package reads a tokenizer.json. */
#ifndef SAYSO_TOKENIZER_TOKENIZER_H
#define SAYSO_TOKENIZER_TOKENIZER_H

#include <stdint.h>

#include "base/text.h"

/* Raised whenever the image's layout or meaning changes, so that cached images are rebuilt. */
enum { TOKENIZER_IMAGE_VERSION = 1 };

typedef struct tokenizer tokenizer;

typedef struct {
    int32_t *items;
    size_t count, capacity;
} token_list;

/* Turns a tokenizer.json into a flat image that opens without parsing the vocabulary. */
int tokenizer_compile(text *image, arena *memory, const char *path);

/* Borrows `image`, which must be 8-byte aligned. A tokenizer is safe to share between threads. */
int tokenizer_open(tokenizer **out, text image);
void tokenizer_free(tokenizer *self);

/* Appends the ids of `input`, whole and without special tokens. "[SEP]" in it stays text. */
void tokenizer_encode(token_list *tokens, arena *memory, const tokenizer *self, text input);

/* Puts the file's special tokens around one sequence, or around two if `second` is not NULL. */
token_list tokenizer_frame(arena *memory, const tokenizer *self, const token_list *first,
                           const token_list *second);

/* Whether a text that is cut before this id is cut between two words. */
bool tokenizer_starts_word(const tokenizer *self, int32_t id);

/* Whether this id stands for text that the vocabulary cannot spell. */
bool tokenizer_is_unknown(const tokenizer *self, int32_t id);

#endif
