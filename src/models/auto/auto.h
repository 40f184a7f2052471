/* local/auto: embeddings find what is relevant, and entailment weighs it. docs/auto.md
 * describes the method and how its constants were fitted. */
#ifndef SAYSO_MODELS_AUTO_AUTO_H
#define SAYSO_MODELS_AUTO_AUTO_H

#include "models/model.h"

enum { AUTO_ENTAILMENT, AUTO_ENGLISH, AUTO_MULTILINGUAL };

int auto_score(model_call *call);

#endif
