#pragma once

/* Makes the signals that end the program leave no draft file behind. Call once the locale is set.
 */
void rl_signals_install(void);
