/* TypeSafe's System One dialect: POST /v1/systemone. */
#ifndef SAYSO_CONTRACT_SYSTEM_ONE_H
#define SAYSO_CONTRACT_SYSTEM_ONE_H

#include "contract/wire.h"

extern const wire_limits system_one_limits;

/* A new request body. The vendor's service takes entries as they are. Other servers get
 * instructions and descriptions as strings, which is all that some of them accept. */
json_t *system_one_write_request(arena *memory, const batch *request, const char *model,
                                 bool is_hosted);

/* The caller releases `*result`, even after a failure. */
int system_one_read_response(json_t **result, json_t *response, const batch *request);

#endif
