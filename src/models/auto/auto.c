#include "models/auto/auto.h"

#include "models/auto/asking.h"
#include "models/auto/methods.h"

enum { MAX_WORDING_BYTES = 16384 };

int method_question(text *out, const inquiry *work, const task *self) {
    *out = self->instructions.length > 0 ? asking_sentence(self->instructions)
                                         : plain_words(work->memory, text_of(self->asked->id));
    return inquiry_check_length(work, self, *out, "instructions");
}

static int read_task(task *out, const inquiry *work, const question *asked) {
    *out = (task){
        .asked = asked,
        .instructions = plain_text(work->memory, asked->instructions),
        .labels = arena_new(work->memory, text, asked->option_count),
        .descriptions = arena_new(work->memory, text, asked->option_count),
    };
    size_t longest = out->instructions.length + text_of(asked->id).length;
    for (size_t i = 0; i < asked->option_count; i++) {
        out->labels[i] = plain_words(work->memory, text_of(asked->options[i].label));
        out->descriptions[i] = plain_text(work->memory, asked->options[i].description);
        TRY(inquiry_check_length(work, out, out->labels[i], "criteria"));
        TRY(inquiry_check_length(work, out, out->descriptions[i], "criteria"));
        const size_t length = out->labels[i].length + out->descriptions[i].length;
        longest = length > longest ? length : longest;
    }
    if (longest > MAX_WORDING_BYTES)
        return error_unavailable(REASON_UNSUPPORTED_INPUT,
                                 "questions.%.100s holds a text of over %d bytes. Shorten it.",
                                 asked->id, MAX_WORDING_BYTES);
    out->next = yes_no_suits(out) ? yes_no_begin : scale_suits(out) ? scale_begin : topics_begin;
    if (out->next != topics_begin && work->state->is_unreadable)
        return error_unavailable(REASON_UNSUPPORTED_INPUT,
                                 "state is in a script that this model can sort by topic, but not "
                                 "read closely enough for questions.%.100s. Translate it, or use "
                                 "another model.",
                                 asked->id);
    return SAYSO_OK;
}

int auto_score(model_call *call) {
    const batch *request = call->request;
    inquiry work = {.call = call, .memory = call->memory};
    TRY(shelf_get(&work.judge, call->networks, call->model->checkpoints[AUTO_ENTAILMENT],
                  call->stop));
    TRY(evidence_read(&work.state, call, work.judge->tokenizer,
                      plain_fields(call->memory, request->state)));
    TRY(evidence_without_prose_keys(&work.topical, work.state));
    task *tasks = arena_new(call->memory, task, request->question_count);
    for (size_t i = 0; i < request->question_count; i++) {
        TRY(stop_check(call->stop));
        TRY(read_task(&tasks[i], &work, &request->questions[i]));
        tasks[i].logits = call->logits[i];
    }
    for (bool busy = true; busy;) {
        busy = false;
        for (task *each = tasks; each < tasks + request->question_count; each++) {
            task_step *step = each->next;
            each->next = NULL;
            TRY(stop_check(call->stop));
            TRY(step ? step(&work, each) : SAYSO_OK);
            busy = busy || each->next;
        }
        TRY(inquiry_weigh(&work));
    }
    return SAYSO_OK;
}
