#ifndef JOBS_H
#define JOBS_H

/* Times the jobs around a ceiling, and prints their table. */
void jobs_table(void);

#endif
