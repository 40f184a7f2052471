/* One prompt to a chat model and the text of its reply, in OpenAI's dialect or Anthropic's. */
#ifndef SAYSO_CONTRACT_COMPLETION_H
#define SAYSO_CONTRACT_COMPLETION_H

#include <jansson.h>

#include "base/text.h"

typedef struct {
    text system, user;
    json_t *options; /* fields to add to the request; may be NULL */
} completion_request;

typedef struct {
    text answer;          /* finished, and without the fields that hold reasoning */
    double prompt_tokens; /* how many the server says that it read; 0 if it does not say */
    bool is_transient;    /* after a failure: another try may cure it */
} completion;

typedef struct {
    /* A new request body. `is_hosted` means the vendor's own service. */
    json_t *(*write)(const completion_request *request, const char *model, bool is_hosted);
    /* A refusal, or a reply that was cut short, is SAYSO_UNAVAILABLE. */
    int (*read)(completion *out, arena *memory, json_t *reply);
} completion_dialect;

extern const completion_dialect openai_completion, anthropic_completion;

#endif
