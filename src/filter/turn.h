/* A user's turn and the conversation before it, reduced to the evidence for tool filtering. */
#ifndef SAYSO_FILTER_TURN_H
#define SAYSO_FILTER_TURN_H

#include <jansson.h>

#include "base/text.h"

typedef struct {
    const char *skip; /* why the turn cannot be judged, or NULL */
    text request;
    json_t *state; /* release it whatever turn_read returns */
    /* Of the newest exchange. */
    text last_reply;
    bool used_tools;
    bool has_prompt_fields;
} user_turn;

/* SAYSO_INVALID if `input` is not {request, conversation?, beforePromptBuild?}. */
int turn_read(user_turn *out, arena *memory, json_t *input);

#endif
