/* Questions put to an NLI model as OpenClaw's ONNX plugin puts them, limits included. */
#ifndef SAYSO_MODELS_ZERO_SHOT_H
#define SAYSO_MODELS_ZERO_SHOT_H

#include "models/model.h"

int zero_shot_score(model_call *call);

#endif
