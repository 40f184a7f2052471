/* effects.h beside call.h. Each defines the same risk levels, so here the first's get other names.
 */
#ifndef SAYSO_APPROVAL_EFFECTS_TYPES_H
#define SAYSO_APPROVAL_EFFECTS_TYPES_H

#define risk_level effects_risk
#define RISK_LOW EFFECTS_LOW
#define RISK_MEDIUM EFFECTS_MEDIUM
#define RISK_HIGH EFFECTS_HIGH
#define RISK_CRITICAL EFFECTS_CRITICAL
#include "approval/effects/effects.h"
#undef risk_level
#undef RISK_LOW
#undef RISK_MEDIUM
#undef RISK_HIGH
#undef RISK_CRITICAL

#endif
