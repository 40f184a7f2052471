/* The small languages that readers take as an argument. Each accepts only programs that read their
 * input and print, and notes a finding for those that plainly do more. */
#ifndef SAYSO_APPROVAL_EFFECTS_LANGUAGES_H
#define SAYSO_APPROVAL_EFFECTS_LANGUAGES_H

#include "approval/effects/review.h"

void language_sed(const scope *s, argument script);
void language_awk(const scope *s, argument program);
void language_jq(const scope *s, argument filter);

/* The rows of a server's tables may be private, so only questions about its structure pass. */
void language_sql(const scope *s, argument statements);
void language_local_sql(const scope *s, argument statements);

#endif
