/* The size limits on requests and results, measured on JSON text before a tree is built. */
#ifndef SAYSO_CONTRACT_BOUNDS_H
#define SAYSO_CONTRACT_BOUNDS_H

#include "base/text.h"

typedef struct {
    const char *excess; /* the limit that was passed, to follow "The request ..."; or NULL */
    size_t within;      /* how many bytes came before that */
} bounds;

/* For JSON in any spelling. Depth and values are exact; of the bytes, only strings are counted. */
bounds bounds_scan(text json);

/* The limit that this compact JSON passes, or NULL. */
const char *bounds_excess(text compact);

#endif
