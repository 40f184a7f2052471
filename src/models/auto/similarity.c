#include "models/auto/similarity.h"

#include <math.h>

#include "base/pattern.h"
#include "models/embedding.h"

enum { PASSAGES_TRIED = 4 };

static const double WHOLE_SHARE = 1.0 / 3; /* of the whole option, against its parts */
static const double PART_SHARPNESS = 10;   /* how much the best parts outweigh the rest */
static const double PASSAGE_SHARE = 0.65;  /* of the best passage, against all the evidence */

typedef struct {
    text *items;
    size_t count, capacity;
} text_list;

/* An option's texts and their vectors: the whole first, and then its parts. */
typedef struct {
    const text *texts;
    const float *vectors;
    size_t count, width;
    float *blend;
} option_vectors;

/* Descriptions are often lists, and the evidence needs to fit only one item. */
static void add_texts(text_list *texts, bool *label_tells, arena *memory, text label,
                      text description) {
    static pattern item = PATTERN("[^\\s.,:;()，、；](?:[^.,:;()，、；]|\\.(?=\\w))*+");
    static pattern exclusion = PATTERN("^(?:but )?(?:not|no|except|excluding) ");
    static pattern meaning = PATTERN("\\p{L}{3}|[^\\P{L}\\p{Latin}]");
    *label_tells = description.length == 0 || pattern_matches(&meaning, label);
    text whole = *label_tells ? label : description, part;
    if (*label_tells && description.length > 0)
        whole = text_join(memory, label, ": ", description);
    arena_push(memory, texts, whole);
    arena_push(memory, texts, *label_tells ? label : description);
    for (text rest = description; pattern_next(&part, &item, &rest);)
        if (!pattern_matches(&exclusion, part))
            arena_push(memory, texts, part);
}

static likeness compare(const option_vectors *offered, const float *target) {
    const size_t width = offered->width;
    likeness found = {0};
    double best = -INFINITY;
    for (size_t i = 0; i < width; i++)
        offered->blend[i] = 0;
    for (size_t part = 1; part < offered->count; part++) {
        const float *vector = offered->vectors + part * width;
        const double cosine = embedding_dot(vector, target, width);
        embedding_add(offered->blend, vector, (float)exp(PART_SHARPNESS * cosine), width);
        if (cosine > best) {
            best = cosine;
            found.best_part = offered->texts[part];
        }
    }
    embedding_normalize(offered->blend, width);
    found.similarity = WHOLE_SHARE * embedding_dot(offered->vectors, target, width) +
                       (1 - WHOLE_SHARE) * embedding_dot(offered->blend, target, width);
    return found;
}

/* In long evidence one sentence may decide, so the best passage counts for more than the rest. */
static likeness measure(const option_vectors *offered, const evidence *source,
                        const evidence_view *view) {
    const likeness overall = compare(offered, view->whole);
    if (source->is_brief)
        return overall;
    likeness best = overall;
    size_t nearest[PASSAGES_TRIED];
    const size_t count = evidence_nearest(nearest, PASSAGES_TRIED, source, view, offered->vectors);
    for (size_t i = 0; i < count; i++) {
        const likeness local = compare(offered, view->passages + nearest[i] * view->width);
        best = local.similarity > best.similarity ? local : best;
    }
    best.similarity = PASSAGE_SHARE * best.similarity + (1 - PASSAGE_SHARE) * overall.similarity;
    return best;
}

int similarity_to(double *out, inquiry *work, evidence *source, text statement) {
    const evidence_view *view;
    float *vector;
    size_t nearest;
    TRY(evidence_embed(&view, source, &statement, 1));
    TRY(embedding_of_rubric(&vector, work->memory, view->embedder, &statement, 1,
                            work->call->stop));
    *out = evidence_nearest(&nearest, 1, source, view, vector)
               ? embedding_dot(view->passages + nearest * view->width, vector, view->width)
               : 0;
    return SAYSO_OK;
}

int similarity_measure(likeness **out, inquiry *work, const task *self) {
    const size_t count = self->asked->option_count;
    text_list texts = {0};
    text *wholes = arena_new(work->memory, text, count);
    bool *labels_tell = arena_new(work->memory, bool, count);
    size_t *starts = arena_new(work->memory, size_t, count + 1);
    for (size_t i = 0; i < count; i++) {
        add_texts(&texts, &labels_tell[i], work->memory, self->labels[i], self->descriptions[i]);
        wholes[i] = texts.items[starts[i]];
        starts[i + 1] = texts.count;
    }
    const evidence_view *view;
    TRY(evidence_embed(&view, work->topical, wholes, count));

    likeness *found = *out = arena_new(work->memory, likeness, count);
    arena scratch = {0}; /* the vectors of many large questions need not be held together */
    float *vectors, *blend = arena_new(&scratch, float, view->width);
    int status = embedding_of_rubric(&vectors, &scratch, view->embedder, texts.items, texts.count,
                                     work->call->stop);
    for (size_t i = 0; i < count && status == SAYSO_OK; i++) {
        const option_vectors offered = {texts.items + starts[i], vectors + starts[i] * view->width,
                                        starts[i + 1] - starts[i], view->width, blend};
        found[i] = measure(&offered, work->topical, view);
        found[i].label_tells = labels_tell[i];
        status = stop_check(work->call->stop);
    }
    arena_free(&scratch);
    return status;
}
