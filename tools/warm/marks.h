/* The files that say how much of a source is in the cache. docs/warming.md says when they lapse. */
#ifndef SPVCACHE_TOOLS_WARM_MARKS_H
#define SPVCACHE_TOOLS_WARM_MARKS_H

/* Deletes the marks that no run has used for that many days; with 0, all. */
void marks_prune(unsigned days);

#endif
