/* How one chain does on a file of labelled tool calls. docs/evaluation.md defines each figure. */
#ifndef SAYSO_CLI_REVIEW_CARD_H
#define SAYSO_CLI_REVIEW_CARD_H

#include "cases.h"
#include "session.h"

/* Appends the card to `cards`. With no model, the chain is the configured one. */
int review_card_add(json_t *cards, session *current, const case_set *cases, const char *model);

void review_card_view(const char *name, size_t case_count, const json_t *cards);

#endif
