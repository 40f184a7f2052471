/* Reads a checkpoint's config.json. */
#ifndef SAYSO_NN_CONFIG_H
#define SAYSO_NN_CONFIG_H

#include "nn/backbone.h"
#include "nn/encoder.h"

/* Fills in the sizes. A setting that the engine does not implement is refused by name. */
int config_read(encoder_shape *shape, const backbone **architecture, const char *path);

#endif
