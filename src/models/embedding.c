#include "models/embedding.h"

#include <math.h>
#include <string.h>

/* The embedders were trained on sequences of up to 128 tokens, two of them special. */
enum { PIECE_TOKENS = 126, TEXTS_A_ROUND = 512 };

const head_kind embedding_head = {0};

/* Widths are multiples of STRIP, and separate sums let the compiler use vectors. */
float embedding_dot(const float *a, const float *b, size_t width) {
    float sums[STRIP] = {0}, total = 0;
    for (size_t i = 0; i < width; i += STRIP)
        for (size_t lane = 0; lane < STRIP; lane++)
            sums[lane] += a[i + lane] * b[i + lane];
    for (size_t lane = 0; lane < STRIP; lane++)
        total += sums[lane];
    return total;
}

void embedding_add(float *restrict sum, const float *restrict vector, float weight, size_t width) {
    for (size_t i = 0; i < width; i += STRIP)
        for (size_t lane = 0; lane < STRIP; lane++)
            sum[i + lane] += weight * vector[i + lane];
}

void embedding_normalize(float *vector, size_t width) {
    const float factor = 1 / fmaxf(sqrtf(embedding_dot(vector, vector, width)), 1e-12F);
    for (size_t i = 0; i < width; i++)
        vector[i] *= factor;
}

typedef struct {
    float *sums;
    struct {
        token_list *items;
        size_t count, capacity;
    } sequences;
    struct {
        size_t *items;
        size_t count, capacity;
    } owners; /* the text that each sequence is a piece of */
} pieces;

static void add_rows(void *context, const encoder_pass *pass, size_t first) {
    const pieces *all = context;
    const size_t width = pass->model->shape.width;
    for (size_t sequence = 0; sequence < pass->count; sequence++)
        for (size_t row = pass->starts[sequence]; row < pass->starts[sequence + 1]; row++)
            embedding_add(all->sums + all->owners.items[first + sequence] * width,
                          pass->hidden + row * width, 1, width);
}

int embedding_of(float **out, size_t *tokens, arena *memory, const network *model,
                 const text *texts, size_t count, const stop_signal *stop) {
    const size_t width = model->encoder.shape.width;
    pieces all = {.sums = *out = arena_alloc(memory, count * width, sizeof(float))};
    for (size_t i = 0; i < count; i++) {
        token_list whole = {0};
        tokenizer_encode(&whole, memory, model->tokenizer, texts[i]);
        for (size_t left = divide_up(whole.count, PIECE_TOKENS); left > 0; left--) {
            const token_list piece = {whole.items, whole.count / left, 0};
            token_list framed = tokenizer_frame(memory, model->tokenizer, &piece, NULL);
            arena_push(memory, &all.sequences, framed);
            arena_push(memory, &all.owners, i);
            *tokens += framed.count;
            whole.items += piece.count;
            whole.count -= piece.count;
        }
    }
    TRY(network_run(model, all.sequences.items, all.sequences.count, add_rows, &all, stop));
    for (size_t i = 0; i < count; i++)
        embedding_normalize(all.sums + i * width, width);
    return SAYSO_OK;
}

int embedding_of_rubric(float **out, arena *memory, const network *model, const text *texts,
                        size_t count, const stop_signal *stop) {
    const size_t width = model->encoder.shape.width;
    float *vectors = *out = arena_alloc(memory, count * width, sizeof(float));
    /* A round at a time, so that a call that runs out of time leaves less for the next. */
    for (size_t next = 0; next < count;) {
        text missing[TEXTS_A_ROUND];
        size_t places[TEXTS_A_ROUND], missed = 0, tokens = 0;
        for (; next < count && missed < TEXTS_A_ROUND; next++) {
            if (!memo_get(vectors + next * width, model->rubric_results, texts[next])) {
                missing[missed] = texts[next];
                places[missed++] = next;
            }
        }
        float *computed;
        TRY(embedding_of(&computed, &tokens, memory, model, missing, missed, stop));
        for (size_t i = 0; i < missed; i++) {
            memcpy(vectors + places[i] * width, computed + i * width, width * sizeof(float));
            memo_put(model->rubric_results, missing[i], computed + i * width);
        }
    }
    return SAYSO_OK;
}
