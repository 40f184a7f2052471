#include "models/auto/evidence.h"

#include "base/pattern.h"
#include "models/auto/auto.h"
#include "models/auto/language.h"
#include "models/auto/negation.h"
#include "models/embedding.h"

enum {
    BRIEF_TOKENS = 96,
    MIN_PASSAGE_TOKENS = 4,
    CONTEXT_TOKENS = 32,
    MAX_PASSAGE_TOKENS = 64,
    /* The entailment model counts a run of unknown letters as one token, however long it is. */
    MAX_BYTES_A_TOKEN = 16,
};

/* What stands out from the rest of the evidence is the likelier to decide. */
static const float NOVELTY = 0.3F;

static void add_passage(evidence *self, text body, size_t first) {
    arena *memory = self->call->memory;
    passage added = {body, first, self->tokens.count - first};
    passage *last = self->passages.count ? &self->passages.items[self->passages.count - 1] : NULL;
    if (!self->is_brief && last && last->count < MIN_PASSAGE_TOKENS &&
        last->body.length < (size_t)MIN_PASSAGE_TOKENS * MAX_BYTES_A_TOKEN) {
        last->body = text_join(memory, last->body, " ", body);
        last->count += added.count;
    } else if (added.count > 0) {
        arena_push(memory, &self->passages, added);
    }
}

/* At a space near the middle, or else between two characters. */
static size_t middle_of(text whole) {
    const size_t middle = whole.length / 2;
    for (size_t at = middle; at > middle / 2 && middle - at < 40; at--)
        if (whole.bytes[at] == ' ')
            return at;
    text rest = whole;
    while (rest.length > whole.length - middle)
        text_take_character(&rest);
    return whole.length - rest.length;
}

static void add_sentence(evidence *self, text sentence) {
    const size_t first = self->tokens.count;
    const bool may_fit = sentence.length <= (size_t)MAX_PASSAGE_TOKENS * MAX_BYTES_A_TOKEN;
    if (may_fit)
        tokenizer_encode(&self->tokens, self->call->memory, self->words, sentence);
    if (may_fit && self->tokens.count - first <= MAX_PASSAGE_TOKENS) {
        add_passage(self, sentence, first);
        return;
    }
    self->tokens.count = first;
    const size_t cut = middle_of(sentence);
    add_sentence(self, (text){sentence.bytes, cut});
    add_sentence(self, (text){sentence.bytes + cut, sentence.length - cut});
}

static void add_field(evidence *self, field line) {
    static pattern sentence = PATTERN("\\S[^\\n]*?(?:[.!?][\"')]?(?=\\s)|[。！？।؟]|(?=\\n)|$)");
    text rest = plain_line(self->call->memory, line), found;
    if (self->is_brief) {
        const size_t first = self->tokens.count;
        tokenizer_encode(&self->tokens, self->call->memory, self->words, rest);
        add_passage(self, rest, first);
        return;
    }
    while (pattern_next(&found, &sentence, &rest))
        add_sentence(self, found);
}

/* Unknown symbols, such as a new emoji, leave the words around them readable. */
static bool lacks_letters(const evidence *self) {
    static pattern symbols = PATTERN("\\P{L}++");
    arena *memory = self->call->memory;
    token_list tokens = {0};
    for (size_t i = 0; i < self->fields.count; i++)
        tokenizer_encode(&tokens, memory, self->words,
                         pattern_replace(memory, &symbols, self->fields.items[i].value, " "));
    size_t unknown = 0;
    for (size_t i = 0; i < tokens.count; i++)
        unknown += tokenizer_is_unknown(self->words, tokens.items[i]);
    return unknown * 5 > tokens.count;
}

int evidence_read(evidence **out, model_call *call, const tokenizer *words, field_list fields) {
    static pattern spaces = PATTERN("\\s{2,}");
    evidence *self = *out = arena_new(call->memory, evidence, 1);
    *self = (evidence){.call = call, .words = words, .fields = fields};
    size_t bytes = 0;
    for (size_t i = 0; i < fields.count; i++) {
        text line = plain_line(call->memory, fields.items[i]);
        tokenizer_encode(&self->tokens, call->memory, words, line);
        bytes += pattern_replace(call->memory, &spaces, line, " ").length;
    }
    const size_t tokens = self->tokens.count, limit = call->model->max_tokens;
    const size_t size = tokens > bytes / MAX_BYTES_A_TOKEN ? tokens : bytes / MAX_BYTES_A_TOKEN;
    if (size > limit)
        return error_unavailable(REASON_UNSUPPORTED_INPUT,
                                 "state is %zu tokens long, and this model reads %zu. Split it, "
                                 "and ask about each part.",
                                 size, limit);
    self->is_unreadable = lacks_letters(self);
    self->is_brief = size <= BRIEF_TOKENS;
    self->tokens.count = 0; /* they are made again, a passage at a time */
    for (size_t i = 0; i < fields.count; i++)
        add_field(self, fields.items[i]);
    return SAYSO_OK;
}

int evidence_without_prose_keys(evidence **out, evidence *self) {
    static pattern prose = PATTERN("\\S\\s++\\S++\\s++\\S|[^\\P{L}\\p{Latin}]{6}");
    *out = self;
    if (!self->is_brief)
        return SAYSO_OK;
    field_list fields = {0};
    bool changed = false;
    for (size_t i = 0; i < self->fields.count; i++) {
        field line = self->fields.items[i];
        if (line.key.length > 0 && pattern_matches(&prose, line.value)) {
            line.key = text_of("");
            changed = true;
        }
        arena_push(self->call->memory, &fields, line);
    }
    return changed ? evidence_read(out, self->call, self->words, fields) : SAYSO_OK;
}

static int embed_passages(evidence_view *view, evidence *self) {
    model_call *call = self->call;
    const size_t count = self->passages.count, width = view->embedder->encoder.shape.width;
    text *bodies = arena_new(call->memory, text, count);
    for (size_t i = 0; i < count; i++)
        bodies[i] = negation_removed(call->memory, self->passages.items[i].body);
    TRY(embedding_of(&view->passages, &call->input_tokens, call->memory, view->embedder, bodies,
                     count, call->stop));
    view->width = width;
    view->whole = arena_new(call->memory, float, width);
    /* Among a few fields, the long one is the message and the short ones are its envelope. */
    for (size_t i = 0; i < count; i++) {
        const float length = (float)bodies[i].length;
        embedding_add(view->whole, view->passages + i * width,
                      self->is_brief ? length * length : length, width);
    }
    embedding_normalize(view->whole, width);
    return SAYSO_OK;
}

static int is_foreign(bool *out, const evidence *self, const text *samples, size_t count) {
    model_call *call = self->call;
    const network *english;
    TRY(shelf_get(&english, call->networks, call->model->checkpoints[AUTO_ENGLISH], call->stop));
    language_signs signs = {0};
    for (size_t i = 0; i < count; i++)
        language_observe(&signs, call->memory, english->tokenizer, samples[i]);
    *out = language_is_foreign(&signs);
    return SAYSO_OK;
}

int evidence_is_foreign(bool *out, evidence *self) {
    if (!self->knows_language) {
        text *values = arena_new(self->call->memory, text, self->fields.count);
        for (size_t i = 0; i < self->fields.count; i++)
            values[i] = self->fields.items[i].value;
        TRY(is_foreign(&self->is_foreign, self, values, self->fields.count));
        self->knows_language = true;
    }
    *out = self->is_foreign;
    return SAYSO_OK;
}

int evidence_embed(const evidence_view **out, evidence *self, const text *rubric, size_t count) {
    model_call *call = self->call;
    const checkpoint *const *checkpoints = call->model->checkpoints;
    bool foreign;
    TRY(evidence_is_foreign(&foreign, self));
    if (!foreign)
        TRY(is_foreign(&foreign, self, rubric, count));
    evidence_view *view = &self->views[foreign];
    *out = view;
    if (view->whole)
        return SAYSO_OK;
    TRY(shelf_get(&view->embedder, call->networks,
                  checkpoints[foreign ? AUTO_MULTILINGUAL : AUTO_ENGLISH], call->stop));
    return embed_passages(view, self);
}

size_t evidence_nearest(size_t *nearest, size_t count, const evidence *self,
                        const evidence_view *view, const float *query) {
    float best[MAX_NEAREST];
    size_t found = 0;
    float *target = arena_new(self->call->memory, float, view->width);
    embedding_add(target, query, 1, view->width);
    embedding_add(target, view->whole, self->is_brief ? 0 : -NOVELTY, view->width);
    for (size_t index = 0; index < self->passages.count; index++) {
        const float similarity =
            embedding_dot(view->passages + index * view->width, target, view->width);
        bool repeated = false; /* a passage that comes again would use up the windows */
        for (size_t i = 0; i < found; i++)
            repeated = repeated || best[i] == similarity;
        if (repeated || (found == count && (count == 0 || similarity < best[count - 1])))
            continue;
        size_t at = found < count ? found++ : count - 1;
        for (; at > 0 && best[at - 1] < similarity; at--) {
            best[at] = best[at - 1];
            nearest[at] = nearest[at - 1];
        }
        best[at] = similarity;
        nearest[at] = index;
    }
    return found;
}

/* The tokens from `first` to `end`, less any part of a word at their start, up to `kept`. */
static token_list span_of(const evidence *self, size_t first, size_t kept, size_t end) {
    while (first < kept && !tokenizer_starts_word(self->words, self->tokens.items[first]))
        first++;
    return (token_list){self->tokens.items + first, end - first, 0};
}

token_list evidence_window(const evidence *self, size_t passage_index, bool with_context) {
    const passage *centre = &self->passages.items[passage_index];
    const size_t context = with_context ? CONTEXT_TOKENS : 0;
    return span_of(self, centre->first - smaller(centre->first, context), centre->first,
                   smaller(centre->first + centre->count + context, self->tokens.count));
}

token_list evidence_closing(const evidence *self) {
    const size_t end = self->tokens.count;
    if (end <= (size_t)MAX_WINDOW_TOKENS * 3 / 2)
        return self->tokens;
    return span_of(self, end - MAX_WINDOW_TOKENS, end - MAX_WINDOW_TOKENS + CONTEXT_TOKENS, end);
}
