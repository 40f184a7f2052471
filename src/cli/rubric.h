/* A question's id, type and options. Answers share classes only if they share a rubric. */
#ifndef SAYSO_CLI_RUBRIC_H
#define SAYSO_CLI_RUBRIC_H

#include <jansson.h>

typedef enum { RUBRIC_CHOICE, RUBRIC_SCORE, RUBRIC_BOOLEAN, RUBRIC_TYPE_COUNT } rubric_type;
extern const char *const rubric_type_names[RUBRIC_TYPE_COUNT];

enum { OPTION_FALSE, OPTION_TRUE };

typedef struct {
    char *id;
    rubric_type type;
    json_t *criteria;
    json_t *labels; /* an array of the options, as sayso_outcome_probability names them */
    size_t number;  /* its place in its list */
} rubric;

/* A zeroed one is empty and ready. */
typedef struct {
    rubric **items;
    size_t count;
    json_t *numbers; /* from a rubric's JSON text to its number */
} rubric_list;

/* The list's rubric for this question, added if it is new. NULL if the type is unknown. */
const rubric *rubric_intern(rubric_list *list, const char *id, const json_t *question);
void rubric_list_free(rubric_list *list);

size_t rubric_size(const rubric *asked);
const char *rubric_label(const rubric *asked, size_t option);

/* The option with exactly this label, or else rubric_size. */
size_t rubric_option(const rubric *asked, const char *label);

#endif
