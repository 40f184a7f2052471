/* Programs whose arguments are a small language, which a row cannot describe. `words` come after
 * the program's name. */
#ifndef SAYSO_APPROVAL_EFFECTS_SPECIAL_H
#define SAYSO_APPROVAL_EFFECTS_SPECIAL_H

#include "approval/effects/command.h"

void special_find(const scope *s, arguments words, file_lists *lists);
void special_test(const scope *s, arguments words, file_lists *lists);
void special_printf(const scope *s, arguments words, file_lists *lists);

#endif
