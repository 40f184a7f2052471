/* Each option is one pair, [CLS] instructions \n state [SEP] description [SEP], and its logit is
 * the pair's entailment logit. */
#include "models/zero_shot.h"

#include "contract/compact.h"
#include "models/entailment.h"

/* Characters are UTF-16 units, as in JavaScript. */
enum { MAX_STATE_CHARACTERS = 262144, MAX_RUBRIC_CHARACTERS = 16384, MAX_COMPILED_BYTES = 1 << 20 };

typedef struct {
    text instructions, *hypotheses;
} rubric;

static int check_rubric_text(text part, const question *asked, const char *field) {
    if (text_utf16_length(part) <= MAX_RUBRIC_CHARACTERS)
        return SAYSO_OK;
    return error_unavailable(REASON_UNSUPPORTED_INPUT,
                             "questions.%.100s.%s holds a text of over %d characters. Shorten it.",
                             asked->id, field, MAX_RUBRIC_CHARACTERS);
}

static json_t *json_text(text value) {
    return json_stringn(value.bytes, value.length);
}

/* `compiled` gets the question in the form whose size OpenClaw limits. */
static int read_rubric(rubric *out, json_t *compiled, arena *memory, const question *asked) {
    *out = (rubric){.hypotheses = arena_new(memory, text, asked->option_count)};
    json_object_set_new(compiled, "task", json_string(asked->id));
    json_object_set_new(compiled, "labels", json_array());
    json_object_set_new(compiled, "descriptions", json_object());
    if (asked->instructions) {
        out->instructions = compact_entry(memory, asked->instructions);
        TRY(check_rubric_text(out->instructions, asked, "instructions"));
        json_object_set_new(compiled, "instructions", json_text(out->instructions));
    }
    for (size_t i = 0; i < asked->option_count; i++) {
        const option *offered = &asked->options[i];
        text label = text_of(offered->label), *hypothesis = &out->hypotheses[i];
        bool described = offered->description || asked->type == QUESTION_CHOICE;
        *hypothesis = offered->description ? compact_entry(memory, offered->description)
                      : described
                          ? label
                          : text_of(arena_format(memory, "This example is %s.", label.bytes));
        TRY(check_rubric_text(label, asked, "criteria"));
        TRY(check_rubric_text(*hypothesis, asked, "criteria"));
        json_array_append_new(json_object_get(compiled, "labels"), json_text(label));
        if (described)
            json_object_set_new(json_object_get(compiled, "descriptions"), label.bytes,
                                json_text(*hypothesis));
    }
    return SAYSO_OK;
}

static int read_rubrics(rubric *rubrics, const model_call *call, text state) {
    if (text_utf16_length(state) > MAX_STATE_CHARACTERS)
        return error_unavailable(REASON_UNSUPPORTED_INPUT,
                                 "state is over %d characters long. Shorten it.",
                                 MAX_STATE_CHARACTERS);
    for (size_t i = 0, bytes = 0; i < call->request->question_count; i++) {
        json_t *compiled = json_pack("{s:o}", "text", json_text(state));
        int status = read_rubric(&rubrics[i], compiled, call->memory, &call->request->questions[i]);
        bytes += compact_json(call->memory, compiled).length;
        json_decref(compiled);
        TRY(status);
        if (bytes > MAX_COMPILED_BYTES)
            return error_unavailable(REASON_UNSUPPORTED_INPUT,
                                     "The questions, each with its copy of the state, are over %d "
                                     "bytes. Shorten the state, or ask fewer at once.",
                                     MAX_COMPILED_BYTES);
    }
    return SAYSO_OK;
}

static int encode_pairs(token_list *pairs, model_call *call, const tokenizer *words, text state,
                        const question *asked, const rubric *wording) {
    text body = text_join(call->memory, wording->instructions,
                          wording->instructions.length > 0 ? "\n" : "", state);
    token_list premise = {0};
    tokenizer_encode(&premise, call->memory, words, body);
    for (size_t i = 0; i < asked->option_count; i++) {
        token_list hypothesis = {0};
        tokenizer_encode(&hypothesis, call->memory, words, wording->hypotheses[i]);
        pairs[i] = tokenizer_frame(call->memory, words, &premise, &hypothesis);
        if (pairs[i].count > call->model->max_tokens)
            return error_unavailable(REASON_UNSUPPORTED_INPUT,
                                     "The state, with the instructions and option \"%.100s\" of "
                                     "questions.%.100s, is %zu tokens, and this model reads %zu. "
                                     "Shorten the state.",
                                     asked->options[i].label, asked->id, pairs[i].count,
                                     call->model->max_tokens);
        call->input_tokens += pairs[i].count;
    }
    return SAYSO_OK;
}

int zero_shot_score(model_call *call) {
    const batch *request = call->request;
    const text state = compact_entry(call->memory, request->state);
    rubric *rubrics = arena_new(call->memory, rubric, request->question_count);
    TRY(read_rubrics(rubrics, call, state));

    const network *model;
    TRY(shelf_get(&model, call->networks, call->model->checkpoints[0], call->stop));
    size_t count = 0;
    for (size_t i = 0; i < request->question_count; i++)
        count += request->questions[i].option_count;
    token_list *pairs = arena_new(call->memory, token_list, count), *pair = pairs;
    for (size_t i = 0; i < request->question_count; pair += request->questions[i++].option_count)
        TRY(encode_pairs(pair, call, model->tokenizer, state, &request->questions[i], &rubrics[i]));

    entailment_logits *logits = arena_new(call->memory, entailment_logits, count);
    TRY(entailment_run(logits, model, pairs, count, call->stop));
    for (size_t i = 0; i < request->question_count; i++)
        for (size_t k = 0; k < request->questions[i].option_count; k++)
            call->logits[i][k] = logits++->entailed;
    return SAYSO_OK;
}
