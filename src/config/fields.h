/* Typed reading of a configuration's keys, with errors that give the file, the line and the key. */
#ifndef SAYSO_CONFIG_FIELDS_H
#define SAYSO_CONFIG_FIELDS_H

#include "config/json5.h"

/* Sets the latest failure to "FILE, line N: KEY " and then `problem`. */
void field_blame(const json5 *field, unavailable_reason reason, const char *problem);

/* A fault that stops the configuration from loading, and one that makes a model unavailable. */
#define field_invalid(field, problem) (field_blame(field, REASON_TRANSPORT, problem), SAYSO_INVALID)
#define field_unavailable(field, reason, problem)                                                  \
    (field_blame(field, reason, problem), SAYSO_UNAVAILABLE)

/* Passes on any status but SAYSO_UNAVAILABLE, whose failure it keeps in `*fault` for later. */
int field_defer(const failure **fault, arena *memory, int status);

/* Repeats a failure that was kept. SAYSO_OK for NULL. */
int field_repeat(const failure *fault);

/* `*out` is NULL if `object` is NULL or lacks the key. A near miss, such as baseURL for baseUrl, is
 * an error, because to ignore it could send evidence to the wrong place. */
int field_find(const json5 **out, const json5 *object, const char *key);

/* NULL passes. */
int field_expect(const json5 *field, json5_kind kind);

/* field_find, then field_expect. */
int field_get(const json5 **out, const json5 *object, const char *key, json5_kind kind);

/* `*out` is left alone if the key is absent. */
int field_switch(bool *out, const json5 *object, const char *key);

/* The position of the string among `names`, which end with NULL. `*out` is left alone if the key is
 * absent. */
int field_choice(size_t *out, const json5 *object, const char *key, const char *const *names);

/* `object` is NULL, or an object with no key outside `keys`, which end with NULL. */
int field_only(const json5 *object, const char *const *keys);

/* A whole number from 1 to `most`. `*out` is left alone if the key is absent. */
int field_count(size_t *out, const json5 *object, const char *key, size_t most);

/* A variable that `field` needs: from the environment, or else from the document's `env` section.
 * One that is unset or empty is SAYSO_UNAVAILABLE, with `reason`. */
int field_variable(const char **out, const json5 *field, const char *name,
                   unavailable_reason reason);

/* A string, with each ${NAME} replaced by that variable, and each $${NAME} by ${NAME}. */
int field_expand(const char **out, arena *memory, const json5 *field, unavailable_reason reason);

#endif
