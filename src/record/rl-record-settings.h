#pragma once

/* Records what the rank knows of its program, its MPI, its machine and its environment. */
void rl_settings_record(void);
