/* What answering a hook and installing one share. */
#ifndef SAYSO_APPROVAL_HOOKS_HOOK_H
#define SAYSO_APPROVAL_HOOKS_HOOK_H

#include "approval/hooks/hosts.h"

int hook_options_read(sayso_hook_options *out, const hook_host **host,
                      const sayso_hook_options *given, double usual_timeout_ms);

#endif
