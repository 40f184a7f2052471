/* The special tokens that go around one sequence or two. */
#ifndef SAYSO_TOKENIZER_FRAME_H
#define SAYSO_TOKENIZER_FRAME_H

#include "tokenizer/component.h"

/* Token ids, with negative numbers where the sequences go. */
typedef struct {
    token_list single, pair;
} frame;

int frame_read(frame *out, arena *memory, json_t *file);
token_list frame_fill(arena *memory, const frame *self, const token_list *first,
                      const token_list *second);

#endif
