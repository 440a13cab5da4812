/* Of MPE, Rankline has the logging calls. */
#include "mpe_log.h"
