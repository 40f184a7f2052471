#include "models/auto/inquiry.h"

#include <math.h>

#include "models/embedding.h"
#include "models/entailment.h"

enum { MAX_WORDING_TOKENS = 256, SPECIAL_TOKENS = 3, WINDOWS_TO_A_WIDE_ONE = 6 };

static const char NO_EVIDENCE[] = "N/A";

/* Among many windows, one may well entail a claim a little by chance. */
static const double WINDOW_PENALTY = 1;

struct weighing {
    claim made;
    size_t first, count; /* its pairs */
};

static token_list encode(const inquiry *work, text wording) {
    token_list tokens = {0};
    tokenizer_encode(&tokens, work->memory, work->judge->tokenizer, wording);
    return tokens;
}

int inquiry_check_length(const inquiry *work, const task *self, text wording, const char *part) {
    if (encode(work, wording).count <= MAX_WORDING_TOKENS)
        return SAYSO_OK;
    return error_unavailable(REASON_UNSUPPORTED_INPUT,
                             "questions.%.100s.%s holds a text of over %d tokens. Shorten it; a "
                             "sentence works best.",
                             self->asked->id, part, MAX_WORDING_TOKENS);
}

static void add_pair(inquiry *work, const claim *made, token_list premise, token_list hypothesis) {
    token_list asked = encode(work, made->question);
    for (size_t i = 0; asked.count > 0 && i < premise.count; i++)
        arena_push(work->memory, &asked, premise.items[i]);
    token_list pair = tokenizer_frame(work->memory, work->judge->tokenizer,
                                      asked.count > 0 ? &asked : &premise, &hypothesis);
    arena_push(work->memory, &work->pairs, pair);
    /* What depends only on the questions may have been kept, and is never counted. */
    work->call->input_tokens += made->source ? pair.count : 0;
}

static int add_windows(inquiry *work, const claim *made, token_list hypothesis) {
    const evidence_view *view;
    float *topic;
    TRY(evidence_embed(&view, made->source, &made->topic, 1));
    TRY(embedding_of_rubric(&topic, work->memory, view->embedder, &made->topic, 1,
                            work->call->stop));
    size_t nearest[MAX_NEAREST];
    const size_t count = evidence_nearest(nearest, made->windows, made->source, view, topic);
    /* A sentence speaks most clearly alone, but may lean on its neighbours. */
    for (size_t i = 0; i < count; i++)
        add_pair(work, made, evidence_window(made->source, nearest[i], false), hypothesis);
    for (size_t i = 0; i < divide_up(count, WINDOWS_TO_A_WIDE_ONE); i++)
        add_pair(work, made, evidence_window(made->source, nearest[i], true), hypothesis);
    return SAYSO_OK;
}

int inquiry_claim(inquiry *work, const claim *made) {
    float kept;
    if (!made->source && memo_get(&kept, work->judge->rubric_results, made->hypothesis)) {
        *made->total += made->weight * kept;
        return SAYSO_OK;
    }
    const token_list hypothesis = encode(work, made->hypothesis);
    const size_t first = work->pairs.count, room = work->judge->encoder.shape.max_length;
    if (!made->source)
        add_pair(work, made, encode(work, text_of(NO_EVIDENCE)), hypothesis);
    else if (made->source->tokens.count + hypothesis.count + SPECIAL_TOKENS > room)
        TRY(add_windows(work, made, hypothesis));
    else
        add_pair(work, made,
                 made->question.length > 0 ? evidence_closing(made->source) : made->source->tokens,
                 hypothesis);
    arena_push(work->memory, &work->pending,
               (struct weighing){*made, first, work->pairs.count - first});
    return SAYSO_OK;
}

int inquiry_weigh(inquiry *work) {
    entailment_logits *logits = arena_new(work->memory, entailment_logits, work->pairs.count);
    TRY(entailment_run(logits, work->judge, work->pairs.items, work->pairs.count,
                       work->call->stop));
    for (size_t i = 0; i < work->pending.count; i++) {
        const struct weighing *each = &work->pending.items[i];
        float margin = -INFINITY;
        for (size_t pair = each->first; pair < each->first + each->count; pair++)
            margin = fmaxf(margin, logits[pair].entailed - logits[pair].not_entailed);
        if (!each->made.source)
            memo_put(work->judge->rubric_results, each->made.hypothesis, &margin);
        *each->made.total += each->made.weight * (margin - (each->count > 1 ? WINDOW_PENALTY : 0));
    }
    work->pending.count = work->pairs.count = 0;
    return SAYSO_OK;
}
