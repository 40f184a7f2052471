/* The model reviewer's parts, for programs that call a chat model themselves. */
#include "approval/model/reviewer.h"
#include "approval/request.h"
#include "approval/verdict.h"

const char *sayso_review_instructions(void) {
    return model_default_instructions;
}

int sayso_review_messages(char **out, const char *call, size_t length, const char *instructions) {
    *out = NULL;
    review_request request = {0};
    int status = request_parse(&request, call, length);
    if (status == SAYSO_OK) {
        model_reviewer reviewer = model_reviewer_defaults;
        reviewer.instructions = instructions;
        model_prompt prompt = model_prompt_build(&request.memory, &reviewer, &request.call);
        status = json_give(out, json_pack("{ss% ss%}", "system", prompt.system.bytes,
                                          prompt.system.length, "user", prompt.user.bytes,
                                          prompt.user.length));
    }
    request_free(&request);
    return status;
}

static int parse(sayso_decision *decision, char **json, review_request *request, text reply) {
    model_prompt prompt =
        model_prompt_build(&request->memory, &model_reviewer_defaults, &request->call);
    review_verdict verdict = {.by = BY_MODEL};
    TRY(model_verdict_parse(&verdict.said, &request->memory, reply, &prompt));
    return verdict_give(decision, json, &verdict);
}

int sayso_review_parse(sayso_decision *decision, char **verdict, const char *call, size_t length,
                       const char *reply, size_t reply_length) {
    *decision = SAYSO_DENY;
    *verdict = NULL;
    review_request request = {0};
    int status = request_parse(&request, call, length);
    if (status == SAYSO_OK)
        status =
            parse(decision, verdict, &request, reply ? (text){reply, reply_length} : text_of(""));
    request_free(&request);
    return status;
}
